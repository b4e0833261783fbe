from django.urls import path

from integrations.compreface import collection_views as collection
from integrations.compreface import face_views as faces

urlpatterns = [
    path("recognition/subjects", collection.Subjects.as_view(), name="compreface-subjects"),
    path("recognition/subjects/<path:subject>", collection.OneSubject.as_view(), name="compreface-subject"),
    path("recognition/faces", collection.Examples.as_view(), name="compreface-examples"),
    path("recognition/faces/delete", collection.SomeExamples.as_view(), name="compreface-some-examples"),
    path("recognition/faces/<example>", collection.OneExample.as_view(), name="compreface-example"),
    path("recognition/faces/<example>/verify", faces.VerifyExample.as_view(), name="compreface-verify"),
    path("recognition/recognize", faces.Recognize.as_view(), name="compreface-recognize"),
    path("detection/detect", faces.Detect.as_view(), name="compreface-detect"),
    path("verification/verify", faces.Compare.as_view(), name="compreface-compare"),
    path("recognition/faces/<example>/img", faces.withheld, name="compreface-image"),
    path("static/<token>/images/<example>", faces.withheld, name="compreface-static-image"),
    path("recognition/embeddings/<path:call>", faces.withheld, name="compreface-embeddings"),
    path("verification/embeddings/verify", faces.withheld, name="compreface-compare-embeddings"),
]
