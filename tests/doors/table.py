"""Every URL, and who gets through it. A URL that is not here fails the tests."""

from dataclasses import dataclass

ADMINISTRATORS = frozenset({"administrator"})
OPERATORS = ADMINISTRATORS | {"operator"}
VIEWERS = OPERATORS | {"viewer"}
KEYS, KIOSKS, INVITED = frozenset({"key"}), frozenset({"kiosk"}), frozenset({"enrollment link"})
ANYONE = VIEWERS | KEYS | KIOSKS | INVITED | {"nobody"}


@dataclass(frozen=True)
class Page:
    """`of` names the row that fills <pk>. `link` names the secret that fills <token>, for its holder."""

    get: frozenset = frozenset()
    post: frozenset | None = None  # the same as `get`, unless given
    of: str = "person"
    link: str = ""


@dataclass(frozen=True)
class Call:
    """Open to a key with the scope that each method names, and to nobody else."""

    scopes: dict
    of: str = "person"


class CompreFaceCall(Call):
    """It refuses a missing or unknown key as CompreFace does, and is not in our OpenAPI document."""


READ, WRITE, ERASE = "people:read", "people:write", "people:erase"
SEE, RECORD = "attendance:read", "attendance:write"


def each(door, names):
    return dict.fromkeys(names.split(), door)


TABLE = {
    # Without credentials. The logo and the catalog of translations are part of the login page.
    **each(Page(ANYONE), "healthz login logo javascript-catalog service-worker"),
    **each(Page(ANYONE), "trust trust-certificate kiosk-pairing"),  # a new tablet has nothing yet
    # By link
    "setup": Page(link="spent"),  # there is an account, so no set-up link works
    "set-password": Page(link="password"),
    "withdraw": Page(link="withdrawal"),
    **each(
        Page(INVITED, link="enrollment"),
        "enroll-by-link enroll-consent-by-link enroll-guidance-by-link enroll-captures-by-link",
    ),
    "enroll-result-by-link": Page(link="withdrawal"),
    **each(Page(link="hours"), "my-hours ask-for-correction ask-for-leave"),
    # Kiosks
    "kiosk": Page(KIOSKS),
    **each(
        Page(KIOSKS, of="attempt"),
        "api-kiosk-attempts api-kiosk-frames api-kiosk-presence api-kiosk-pin api-kiosk-undo api-kiosk-swap "
        "api-kiosk-visits api-kiosk-heartbeat",
    ),
    # Keys
    "openapi": Page(VIEWERS | KEYS),
    "api-people": Call({"GET": READ, "POST": WRITE}),
    "api-person": Call({"GET": READ, "PATCH": WRITE, "DELETE": ERASE}),
    "api-consent": Call({"POST": WRITE, "DELETE": ERASE}),
    "api-invitations": Call({"POST": WRITE, "DELETE": WRITE}),
    "api-captures": Call({"GET": READ, "POST": WRITE}),
    "api-capture": Call({"GET": READ, "DELETE": WRITE}),
    "api-groups": Call({"GET": READ, "POST": WRITE}),
    "api-group": Call({"GET": READ, "PATCH": WRITE, "DELETE": WRITE}, of="group"),
    "api-members": Call({"GET": READ, "POST": WRITE}, of="group"),
    "api-member": Call({"DELETE": WRITE}, of="group"),
    **each(Call({"POST": "identify"}), "api-identify api-verify api-videos"),
    "api-video": Call({"GET": "identify", "DELETE": "identify"}, of="video"),
    "api-history": Call({"GET": "history:read"}),
    **each(Call({"GET": SEE, "POST": RECORD}), "api-check-ins api-shifts api-places"),
    "api-shift": Call({"GET": SEE, "PATCH": RECORD, "DELETE": RECORD}, of="shift"),
    **each(Call({"GET": SEE}), "api-timesheet api-register"),
    "api-pay-rules": Call({"GET": SEE, "POST": RECORD}, of="group"),
    "api-closed-periods": Call({"GET": SEE}),
    "compreface-subjects": CompreFaceCall({"GET": READ, "POST": WRITE, "DELETE": ERASE}),
    "compreface-subject": CompreFaceCall({"PUT": WRITE, "DELETE": ERASE}),
    "compreface-examples": CompreFaceCall({"GET": READ, "POST": WRITE, "DELETE": WRITE}),
    "compreface-some-examples": CompreFaceCall({"POST": WRITE}),
    "compreface-example": CompreFaceCall({"DELETE": WRITE}),
    **each(
        CompreFaceCall({"POST": "identify"}),
        "compreface-verify compreface-recognize compreface-detect compreface-compare",
    ),
    **each(
        Page(), "compreface-image compreface-static-image compreface-embeddings compreface-compare-embeddings"
    ),
    # Viewers
    **each(Page(VIEWERS), "workday pay-rules month-end pay-period export-payroll"),
    "late-entries": Page(VIEWERS, of="period"),
    **each(
        Page(VIEWERS), "today timesheet register entries incomplete-entries shifts roll-call roll-call-ticks"
    ),
    **each(Page(VIEWERS), "leave export-leave"),
    **each(Page(VIEWERS), "export-timesheet export-totals export-register export-entries export-history"),
    **each(Page(VIEWERS), "home attention logout change-password api-docs people person history"),
    # Operators
    **each(
        Page(OPERATORS),
        "portrait add-person edit-person set-active decide-held groups invite enroll enroll-consent "
        "enroll-guidance "
        "enroll-captures enroll-result import import-folder group-invitations recognise lab "
        "lab-evaluation jobs withdrawal-link withdraw-person export-person expiring-faces",
    ),
    **each(Page(OPERATORS), "address person-pin decide-strays"),
    **each(Page(OPERATORS, of="review"), "to-review decide-review review-strip"),
    **each(Page(get=OPERATORS, post=ADMINISTRATORS), "kiosks cameras"),
    **each(Page(OPERATORS), "add-entries change-entries complete-entries closed-dates excused-days"),
    **each(Page(OPERATORS), "accept-stays public-holidays set-mark add-shift lessons"),
    **each(Page(OPERATORS, of="shift"), "lesson lesson-faces edit-shift shift-date"),
    **each(Page(OPERATORS, of="request"), "requests decide-request"),
    **each(Page(OPERATORS), "my-hours-link mail failed-mail"),
    "group": Page(OPERATORS, of="group"),
    **each(Page(OPERATORS, of="capture"), "capture-image delete-capture"),
    **each(Page(OPERATORS, of="recognition"), "history-entry history-image add-missed-face"),
    **each(Page(OPERATORS, of="video"), "send-video video"),
    **each(Page(OPERATORS, of="import"), "one-import import-photo"),
    "group-pay-rules": Page(OPERATORS, of="group"),
    "close-period": Page(OPERATORS),
    # Administrators
    "reopen-period": Page(ADMINISTRATORS, of="period"),
    **each(
        Page(ADMINISTRATORS),
        "checklist settings method-settings threshold-settings privacy-settings accounts api-keys "
        "webhooks backups "
        "attendance-settings clock audit erase-person",
    ),
    **each(Page(ADMINISTRATORS, of="kiosk"), "edit-kiosk pair-kiosk use-as-kiosk revoke-kiosk"),
    **each(Page(ADMINISTRATORS, of="camera"), "camera camera-picture"),
    **each(Page(ADMINISTRATORS), "mail-settings mqtt remove-broker"),
    "replace-authority": Page(ADMINISTRATORS),
    "model-files": Page(ADMINISTRATORS),
    **each(Page(ADMINISTRATORS, of="place"), "places place"),
    **each(Page(ADMINISTRATORS, of="leave kind"), "leave-kinds leave-kind"),
    **each(Page(ADMINISTRATORS, of="account"), "change-account limit-account"),
    **each(Page(ADMINISTRATORS, of="key"), "revoke-api-key limit-api-key"),
    **each(Page(ADMINISTRATORS, of="webhook"), "webhook act-on-webhook"),
    "send-again": Page(ADMINISTRATORS, of="delivery"),
}
