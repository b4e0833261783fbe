"""What the guided pages say. Left and right are always the person's own."""

from django.utils.translation import gettext as _

from vision.hints import Hint


def instruction(hint: Hint, towards: int) -> str:
    right = towards > 0
    return {
        Hint.NO_FACE: _("Bring your face into the oval"),
        Hint.ONE_FACE: _("One face only, please"),
        Hint.CLOSER: _("Come a little closer"),
        Hint.MORE_LIGHT: _("Find more light"),
        Hint.HOLD_STILL: _("The picture is blurred: move more slowly"),
        Hint.TURN: _("Turn slowly to your right") if right else _("Turn slowly to your left"),
        Hint.KEEP_TURNING: _("Keep turning to your right") if right else _("Keep turning to your left"),
        Hint.SLOWER: _("A little slower"),
        Hint.OTHER_WAY: _("Now the other way, to your right")
        if right
        else _("Now the other way, to your left"),
        Hint.DONE: _("That's all of them"),
    }[hint]


def pose_name(pose: int) -> str:
    if not pose:
        return _("Front")
    return (_("%d° right") if pose > 0 else _("%d° left")) % abs(pose)
