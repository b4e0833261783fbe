"""The words for each reason why an image or a face cannot be used."""

from django.utils.translation import gettext as _

from vision.images import MAX_BYTES, MAX_PIXELS
from vision.problems import Problem

PROCESSING_FAILED = "processing_failed"
DOUBTED = "doubted"
VIDEO_LOST = "video_lost"


def explain(code: str) -> str:
    words: dict[str, str] = {
        Problem.EMPTY_FILE: _("The file is empty."),
        Problem.NOT_AN_IMAGE: _(
            "The file is not an image. Use JPEG, PNG, HEIC, AVIF, WebP, TIFF, BMP or GIF."
        ),
        Problem.DAMAGED_IMAGE: _("The image is damaged or cut off."),
        Problem.TOO_MANY_BYTES: _("The file is too large: the limit is %d MB.") % (MAX_BYTES // 2**20),
        Problem.TOO_MANY_PIXELS: _(
            "The image is too large. Scale it down, or save it as a plain JPEG of up to %d megapixels."
        )
        % (MAX_PIXELS // 10**6),
        Problem.TOO_MANY_FACES: _("The image has too many faces."),
        Problem.NOT_A_VIDEO: _("The file is not a video that can be read. Use MP4, MOV, MKV, WebM or AVI."),
        Problem.DAMAGED_VIDEO: _("The video is damaged or cut off."),
        Problem.VIDEO_TOO_LARGE: _("The video is too large. Use a smaller file, of 4K resolution at most."),
        Problem.VIDEO_TOO_LONG: _("The video is too long, or has no end. Cut it into shorter parts."),
        Problem.NO_FACE: _("No face was found."),
        Problem.SEVERAL_FACES: _("There is more than one face."),
        Problem.TOO_SMALL: _("The face is too small."),
        Problem.BLURRED: _("The face is too blurred."),
        Problem.DARK: _("The face is too dark."),
        Problem.DIFFERENT_PERSON: _("This is not the same person as in the other captures."),
        VIDEO_LOST: _("The video could not be read to its end, and is not kept. Send it again."),
        DOUBTED: _("The kiosk had doubts about this attempt."),
        PROCESSING_FAILED: _("The photo could not be processed. An operator can retry it."),
    }
    return words.get(code, code)
