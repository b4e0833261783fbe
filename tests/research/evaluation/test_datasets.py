import pytest

from research.evaluation.datasets import DatasetError, Layout, open_dataset, pose_protocol
from tests.faces import HEADPOSE, LFW, ORL, needs_shared
from vision.faces import Box


@needs_shared
@pytest.mark.parametrize(
    ("folder", "layout", "people", "images"),
    [(HEADPOSE, Layout.HEAD_POSE, 15, 2790), (ORL, Layout.ORL, 40, 400), (LFW, Layout.CROWD, 2331, 3552)],
)
def test_each_research_set_is_known_by_its_layout(folder, layout, people, images):
    dataset = open_dataset(folder, *Layout)
    assert (dataset.layout, len(dataset.names), len(dataset.shots)) == (layout, people, images)


@needs_shared
def test_the_pose_protocol_and_the_annotations():
    dataset = open_dataset(HEADPOSE, Layout.HEAD_POSE)
    assert [len(part) for part in pose_protocol(dataset)] == [165, 825]
    assert dataset.shots[0].annotated_box() == Box(129, 190, 126, 94)


def test_a_plain_folder_is_read_in_natural_order_without_system_files(tmp_path):
    for name in ("Zoë/10.JPG", "Zoë/2.heic", "Zoë/._2.heic", "Zoë/Thumbs.db", ".git/1.jpg", "notes.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    dataset = open_dataset(tmp_path, Layout.PLAIN)
    assert dataset.names == ["Zoë"]
    assert [shot.path.name for shot in dataset.shots] == ["2.heic", "10.JPG"]


@pytest.mark.parametrize("folder", ["missing", "plain/Ada", "plain"])
def test_a_wrong_folder_is_told_the_expected_layout(tmp_path, folder):
    (tmp_path / "plain/Ada").mkdir(parents=True)
    (tmp_path / "plain/Ada/1.jpg").touch()
    with pytest.raises(DatasetError, match="Expected enrolled/, probes/ and strangers/"):
        open_dataset(tmp_path / folder, Layout.CROWD)
