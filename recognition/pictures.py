from base64 import b64encode

from vision.images import Photo, encode_jpeg


def data_url(photo: Photo, max_side: int) -> str:
    """A picture that is sent inside the reply, since nothing of a frame is stored."""
    return jpeg_url(encode_jpeg(photo.within(max_side)))


def jpeg_url(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
