"""What the words in a roster's heading mean: “First Name [Required]” is {first, name}."""

import re
import unicodedata

MAX_HEADING = 100  # characters; anything longer is a sentence
UNKNOWN = "*"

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
    "and": "and et y e i und",
    "who": "student students pupil pupils employee employees emp ee staff member members membership person "
    "people participant participants personnel worker associate learner child candidate volunteer attendee "
    "attendees player athlete trainee colleague crew alumno estudiante empleado élève employé schüler "
    "mitarbeiter aluno табельный 社員 学籍 员工 学生 工 学",
    "teacher": "teacher instructor",
    "user": "user",
    "login": "login principal",
    "other": "manager supervisor parent guardian father mother spouse emergency contact kin previous former",
    "reference": "reference ref referencia personalnummer matricule matrícula matricola",
    "id": "id identifier",
    "number": "number no nr num número nummer numéro numer номер 番号 号",
    "code": "code código",
    "sis": "sis",
    "clock": "ac enroll clock",
    "badge": "badge card roll",
    "register": "admission adm adno registration enrollment enrolment matric matriculation file "
    "local defined sourced unique",
    "payroll": "payroll",
    "external": "external state upn",
    "email": "email mail correo courriel",
    "address": "address adresse value electrónico",
    "work": "work business office home school",
    "group": "group groups gruppe groupe grupo grupa gruppo groep группа",
    "department": "department departments dept dep departamento département abteilung afdeling dział отдел "
    "القسم 部署 部门",
    "class": "class classes klasse classe clase klasa klas klass turma třída sınıf класс الصف 班级 クラス",
    "team": "team teams equipo équipe",
    "form": "form homeroom room tutor reg advisory",
    "section": "section sections cohort",
    "shift": "shift",
    "division": "division unit ou organization organisation",
    "org": "org supervisory organizational organisational",
    "path": "path",
    "year": "year level",
    "grade": "grade",
    "course": "course curso",
    "description": "description desc title",
    "list": "list roster register",
    "": "required optional the of s legal primary main current official de del du do da as",
}
IN_BRACKETS = {"first", "middle", "last", "other"}  # any other remark is ignored, as in “ID (from HR)”

_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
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
    return _meanings(_BRACKETS.sub(" ", heading)) | (remarks & IN_BRACKETS)


def _meanings(text: str) -> set[str]:
    text = _plain(_CAPITAL_INSIDE.sub(" ", text.replace("#", " no ")))
    found: set[str] = set()
    for token in _TOKENS.findall(re.sub(r"\be\W?mail", "email", text)):
        found |= {"nth"} if token.isdigit() else _of_token(token)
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
