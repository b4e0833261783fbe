"""Layouts written after the exports of HR, school and directory programs. None may need a choice."""

import re

import pytest

from enrollment.importing.rosters import Choice, read_roster

MAIL = "ann@example.org"
ANN, LEE_ANN = "Ann Lee", "Lee, Ann"

# For each program: the file, with @ for her address, and the name, reference and groups that it gives.
LAYOUTS = {
    "Workday": (
        "Employee ID,Worker,Legal Name - First Name,Legal Name - Last Name,Manager,Supervisory Organization,"
        "Email - Primary Work\n21001,Ann Lee (On Leave),Ann,Lee,Bo Li,Sales,@",
        (ANN, "21001", "Sales"),
    ),
    "ADP": (
        "Company Code,Payroll Name,Associate ID,Position ID,File Number,Home Department Code,"
        'Home Department Description,Reports To Name\nX1,"Lee, Ann",G3AB,X1007,007,100,Sales,"Li, Bo"',
        (LEE_ANN, "G3AB", "Sales"),
    ),
    "Gusto": (
        "Employee last name,Employee first name,Preferred first name,Personal email,Work email,Department,"
        "Manager name\nLee,Ann,Annie,home@example.org,@,Sales,Bo Li",
        (ANN, "", "Sales"),
    ),
    "Personio": (
        "First name (legal);Last name (legal);Email;Employee ID;Team;Department;Office\n"
        "Ann;Lee;@;44;North;Sales;HQ",
        (ANN, "44", "Sales"),
    ),
    "Oracle": (
        "PERSON_NUMBER,PERSON_ID,DISPLAY_NAME,JOB_NAME,DEPARTMENT_NAME\n7,30001,Ann Lee,Clerk,Sales",
        (ANN, "7", "Sales"),
    ),
    "Sage": (
        "Employee Reference,Title,Forename,Surname,NI Number,Dept.,E-mail Address\n7,Ms,Ann,Lee,QQ1,Sales,@",
        (ANN, "7", "Sales"),
    ),
    "QuickBooks": (
        "Acme Ltd,,\nEmployee Contact List,,\n,,\nEmployee,Phone Numbers,Email\nAnn Lee,555 0100,@",
        (ANN, "", ""),
    ),
    "Square": ("Team Member,Team Member ID,Job Title,Location\nAnn Lee,TM7,Cook,Main", (ANN, "TM7", "")),
    "Deputy": (
        "First Name*,Last Name*,Emergency Contact Name,Payroll ID,Mobile Number\nAnn,Lee,Bo Li,P7,555",
        (ANN, "P7", ""),
    ),
    "Entra": (
        "id,userPrincipalName,displayName,givenName,surname,employeeId,department,companyName\n"
        "9f1c,@,Ann Lee,Ann,Lee,E7,Sales,Acme",
        (ANN, "E7", "Sales"),
    ),
    "Entra's template": (
        "version:v1.0\nName [displayName] Required,User name [userPrincipalName] Required,"
        "Department [department]\nAnn Lee,@,Sales",
        (ANN, "", "Sales"),
    ),
    "Active Directory": (
        '#TYPE Selected.ADUser\n"SamAccountName","GivenName","Surname","EmployeeNumber","Department"\n'
        '"alee","Ann","Lee","007","Sales"',
        (ANN, "007", "Sales"),
    ),
    "LDAP": (
        "dn\tuid\tcn\tsn\tgivenName\tmail\tou\nuid=a\talee\tAnn Lee\tLee\tAnn\t@\tSales",
        (ANN, "", "Sales"),
    ),
    "Okta": (
        "user.login,user.firstName,user.lastName,user.email,employeeNumber,division\nalee,Ann,Lee,@,7,Sales",
        (ANN, "7", "Sales"),
    ),
    "Outlook": (
        "Title,First Name,Middle Name,Last Name,Department,E-mail Address,E-mail Display Name,"
        "E-mail 2 Address,Manager's Name\nMs,Ann,,Lee,Sales,@,Annie,home@example.org,Bo Li",
        (ANN, "", "Sales"),
    ),
    "Slack": (
        "username,email,status,userid,fullname,displayname\nalee,@,Member,U7,Ann Lee,ann",
        (ANN, "U7", ""),
    ),
    "PowerSchool": (
        "ID,Student_Number,LastFirst,Grade_Level,Home_Room,SchoolID,GuardianEmail\n"
        '3,007,"Lee, Ann",5,5b,1,p@x.org',
        (LEE_ANN, "007", "5b"),
    ),
    "OneRoster": (
        "sourcedId,status,orgSourcedIds,role,username,givenName,familyName,email\nS7,,1,student,alee,Ann,Lee,@",
        (ANN, "S7", ""),
    ),
    "Clever": (
        "School_id,Student_id,State_id,Last_name,First_name,Grade,Student_email,Contact_name,Contact_email\n"
        "1,S7,99,Lee,Ann,5,@,Bo Lee,p@example.org",
        (ANN, "S7", "5"),
    ),
    "SIMS": (
        "Legal Surname,Legal Forename,Preferred Forename,Adno,UPN,Year Group,Reg Group\n"
        "Lee,Ann,Annie,004512,A1,Year 7,7B",
        (ANN, "004512", "7B"),
    ),
    "Blackboard": (
        "Last Name,First Name,Username,Student ID,Last Access,Grade\nLee,Ann,alee,S7,2030-01-02,85.50",
        (ANN, "S7", ""),
    ),
    "Brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,Sections,End-of-Line Indicator\n"
        "77,alee,Lee,Ann,@,L1,#",
        (ANN, "77", "L1"),
    ),
    "a school's own": (
        "S.No.,SN,Name of the Student,Father's Name,Roll No.,Class,Section\n1,1,Ann Lee,Bo Lee,12,5,B",
        (ANN, "12", "5"),
    ),
    "a form's answers": (
        "Timestamp,Your first name,Your last name,Email address,Which team?\n2030-01-02,Ann,Lee,@,Red",
        (ANN, "", ""),
    ),
    "numbered groups": ("Name (First),Name (Last),group1,group2\nAnn,Lee,A,B", (ANN, "", "A;B")),
    "a title over names": ("Class list\nStudents\nAnn Lee", (ANN, "", "")),
    "numbers under Employee": ("Employee|Employee Name\n007|Ann Lee", (ANN, "007", "")),
}


def people_in(data, choice=None):
    entries = read_roster(data, choice).entries
    return [(entry.name, entry.reference, ";".join(entry.groups)) for entry in entries if not entry.reason]


@pytest.mark.parametrize("program", LAYOUTS)
def test_a_programs_export_needs_no_choice(program):
    text, person = LAYOUTS[program]
    data = re.sub(r"(?<!\w)@", MAIL, text).encode()
    assert people_in(data) == [person]
    assert read_roster(data).entries[0].email == (MAIL if MAIL.encode() in data else "")


@pytest.mark.parametrize(
    "text",
    [
        "Course Name,Manager Name\nBiology,Bo Li",
        "Username,Phone\nalee,555",
        "Ann Lee,7\nBo Li,8",
        "Ann\nBo",
        "Students\nTunnus,Ryhmä\nAnn Lee,5b\nBo Li,5b",
        "Name,Name\nAnn Lee,Bo Li",
    ],
)
def test_what_cannot_be_told_is_asked(text):
    roster = read_roster(text.encode())
    assert roster.header.doubt and not roster.entries


def test_a_row_of_people_is_never_taken_for_the_header():
    assert len(people_in(b"Name,Group\nStudent 1,Group 1\nStudent 2,Group 2")) == 2
    assert len(people_in(b"Ann Lee\nBo Li, Jr.\nCy Wu")) == 3


def test_chosen_columns_take_the_place_of_the_guess():
    data = b"Report\nName,Primer,Segundo,Nome di battesimo,ID,Code,Class\nx,Ruiz,Gil,Ana,1,7,5b"
    pairs = [("first", "nome di battesimo"), ("last", "Primer"), ("last", "Segundo")]
    assert people_in(data, Choice(headings=pairs)) == [("Ana Ruiz Gil", "1", "5b")]
    assert people_in(data, Choice(headings=[("reference", "Code"), ("group", "")])) == [("x", "7", "")]
    assert people_in(b"7,Ann\n8,Bo", Choice(headings=[("name", "2")])) == [("Ann", "", ""), ("Bo", "", "")]
