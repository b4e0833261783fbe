"""What the words in a roster's heading mean: “First Name [Required]” is {first, name}."""

import re
import unicodedata

MAX_HEADING = 100  # characters; anything longer is a sentence
UNKNOWN = "*"
SOURCE = "source"  # unknown words that lead up to the person, as in “Arbor Student ID”

# Each meaning, with the words that have it.
MEANINGS = {
    "name": "name names cn nombre nombres nom nome naam namn navn nimi nama név jméno imię имя фио піб "
    "ad adı اسم الاسم 姓名 氏名 名前 이름 성명",
    "full": "full complete completo complet vollständiger lengkap pełne полное الكامل",
    "display": "display",
    "preferred": "preferred known nick sortable",
    "first": "first given fore christian fname vorname prénom voornaam förnamn fornavn etunimi 名",
    "middle": "middle отчество",
    "last": "last family sur lname sn nachname familienname famille achternaam apellido apellidos cognome "
    "sobrenome apelido efternamn etternavn efternavn sukunimi nazwisko příjmení soyad soyadı фамилия 姓",
    "and": "and or et y e i und",
    "who": "student students pupil pupils employee employees emp empl ee pers staff member members "
    "membership person people participant participants personnel worker associate learner child candidate "
    "volunteer attendee attendees applicant player athlete trainee colleague crew alumno estudiante empleado "
    "élève employé schüler mitarbeiter aluno табельный 社員 学籍 员工 学生 工 学",
    "client": "client customer resident guest visitor",
    "teacher": "teacher instructor",
    "user": "user",
    "login": "login principal",
    "tutor": "tutor",
    "contact": "contact",
    "other": "manager managers mgr supervisor approver reports reporting mentor coach advisor adviser "
    "assistant parent parents guardian guardians carer caregiver father mother mum mom dad spouse partner "
    "sibling emergency kin buyer previous former old",
    "second": "other secondary alternate alternative",
    "reference": "reference ref referencia personalnummer matricule matrícula matricola",
    "id": "id identifier",
    "number": "number no nr num número nummer numéro numer номер 番号 号",
    "code": "code código",
    "sis": "sis",
    "clock": "ac enroll clock",
    "badge": "badge card roll",
    "register": "admission adm adno registration enrollment enrolment matric matriculation file "
    "local defined sourced unique perm permanent banner works",
    "payroll": "payroll",
    "external": "external state upn",
    "email": "email mail correo courriel",
    "address": "address addresses addr adresse value electrónico",
    "work": "work business office school company corporate campus college university institutional",
    "home": "home personal private",
    "group": "group groups gruppe groupe grupo grupa gruppo groep группа",
    "department": "department departments dept dep departamento département abteilung afdeling dział отдел "
    "القسم 部署 部门",
    "class": "class classes klasse classe clase klasa klas klass turma třída sınıf класс الصف 班级 クラス",
    "team": "team teams equipo équipe",
    "form": "form homeroom room reg advisory",
    "section": "section sections cohort",
    "shift": "shift",
    "division": "division unit ou organization organisation",
    "org": "org supervisory organizational organisational",
    "path": "path",
    "year": "year level",
    "grade": "grade grades",
    "course": "course curso",
    "description": "description desc title",
    "list": "list roster register",
    "": "required optional the of s legal primary main current official de del du do da as",
}
# Any other remark in brackets is ignored, as in “ID (from HR)”.
IN_BRACKETS = {"first", "middle", "last", "other", "teacher"}
AFTER_EMAIL = {"work", "home", "contact", "second"}

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_THIS_YEAR = re.compile(r"\b(this|current) (academic |school )?year$")
_TOKENS = re.compile(r"[^\W\d_]+|\d+")
_CAPITAL_INSIDE = re.compile(r"(?<=[a-z])(?=[A-Z])")


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


_WORDS: dict[str, str] = {
    _plain(word): meaning for meaning, words in MEANINGS.items() for word in words.split()
}


def meanings_of(heading: str) -> set[str]:
    """A number means `nth`, and a word that is not listed `UNKNOWN`."""
    if len(heading) > MAX_HEADING:
        return {UNKNOWN}
    remarks = _meanings(" ".join(_BRACKETS.findall(heading)))
    found = _meanings(_BRACKETS.sub(" ", heading))
    return found | (remarks & (IN_BRACKETS | AFTER_EMAIL if "email" in found else IN_BRACKETS))


def words_in(heading: str) -> int:
    return len(_TOKENS.findall(_CAPITAL_INSIDE.sub(" ", heading)))


def _meanings(text: str) -> set[str]:
    text = _plain(_CAPITAL_INSIDE.sub(" ", text.replace("#", " no ")))
    found: set[str] = set()
    for token in _TOKENS.findall(re.sub(r"\be\W?mail", "email", _THIS_YEAR.sub("", text) or text)):
        meanings = {"nth"} if token.isdigit() else _of_token(token)
        found = ({SOURCE} if found == {UNKNOWN} and "who" in meanings else found) | meanings
    return found - {""}


def _of_token(token: str) -> set[str]:
    """It may be several words with nothing between them, such as “idnumber”."""
    if token in _WORDS:
        return {_WORDS[token]}
    up_to: dict[int, set[str]] = {0: set()}
    for end in range(1, len(token) + 1):
        for start in list(up_to):
            word = token[start:end]
            if word in _WORDS and (len(word) > 1 or not word.isascii()):
                up_to[end] = up_to[start] | {_WORDS[word]}
                break
    return up_to.get(len(token), {UNKNOWN})
