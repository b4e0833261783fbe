import pytest

from enrollment.importing.layout import place_files
from enrollment.importing.reasons import Reason, UnreadableError

STRAYS = [
    "__MACOSX/a/._b.jpg",
    ".DS_Store",
    "Ann/Thumbs.db",
    "Ann/._1.jpg",
    "desktop.ini",
    "@eaDir/a.jpg",
    "Icon\r",
]


@pytest.mark.parametrize(
    ("paths", "zip_name", "owners"),
    [
        (["Ann/1.jpg", "Ann/2.PNG", "Bo Jr..jpeg", *STRAYS], None, ["Ann", "Ann", "Bo Jr."]),
        (["a/b/Ann/1.jpg", "a/b/Bo.jpg", *STRAYS], "export", ["Ann", "Bo"]),
        (["5b\\Ann\\1.jpg", "5b\\Bo\\1.jpg"], "export", ["Ann", "Bo"]),
        (["5b/Ann.jpg", "5b/Bo.jpg"], "5b", ["Ann", "Bo"]),
        (["Staff photos/001.jpg"], "export", ["001"]),
        (["Ann/IMG_1.jpg", "Ann/front.jpg", "Ann/ann 2.jpg"], "Ann", ["Ann"] * 3),
        (["Ann/beach.jpg", "Ann/party.jpg"], None, ["Ann", "Ann"]),
        (["Ann/1.jpg", "Ann/old/2.jpg"], None, ["Ann", Reason.NESTED]),
        (["Jose\u0301 \u1100\u1175\u11b7.jpg"], None, ["José 김"]),
        (["Ann.jpg", "IMG_0042.jpg", "list.csv"], None, ["Ann", Reason.UNNAMED, Reason.NOT_A_PHOTO]),
        (["20300102_093000.jpg", "WhatsApp Image 2030-01-02.jpg"], None, [Reason.UNNAMED] * 2),
        (["/Ann.jpg", "../../Bo.jpg"], "export", ["Ann"]),
    ],
)
def test_each_photo_finds_its_person(paths, zip_name, owners):
    assert [place.reason or place.owner for place in place_files(paths, zip_name)] == owners


def test_a_folder_that_could_be_a_person_or_a_class_is_refused():
    with pytest.raises(UnreadableError, match="“Robin” is one person or a folder of people"):
        place_files(["Robin/Ann.jpg", "Robin/Bo.jpg"], "export")
