from base64 import b64encode

from vision.images import Photo, encode_jpeg


def data_url(photo: Photo, max_side: int) -> str:
    """A picture that is sent inside the reply, since nothing of a frame is stored."""
    return f"data:image/jpeg;base64,{b64encode(encode_jpeg(photo.within(max_side))).decode()}"
