"""To put a mistake right, or to leave it, is a decision about that one mistake."""

from sheetreader.archive import joining, merge_and_undo
from sheetreader.archive.archive import Archive
from tests.support.archives import photograph
from tests.support.club import rows
from tests.support.helpers import kinds, put, reading


def test_another_mistake_in_the_row_is_not_put_right_unasked(archive):
    put(archive, reading(["70||1|20||"]))
    archive.correct([1], {"1.put_right": "yes"})
    archive.correct([1], {"1.oczka.1": "71"})
    assert (archive.get(1).sheet.verdict, archive.sheets()[0].games) == ("ok", [[2, 0]])
    archive.correct([1], {"1.oczka.1": "20", "1.oczka.2": "71"})
    assert (kinds(archive.get(1).sheet, "mistake"), archive.sheets()[0].games) == ([("pkt_wrong", 1)], [[1, 0]])
    archive.correct([1], {"1.put_right": "yes"})
    assert archive.sheets()[0].games == [[0, 2]]
    for _ in range(2):
        archive.change(merge_and_undo.undo, 1)
    assert archive.sheets()[0].games == [[2, 0]]


def test_a_later_razem_that_is_wrong_again_is_not_green(archive):
    deals = rows(1, "3:0 0:1 2:0 0:2 1:0 2:0 0:1 0:2 1:0")
    put(archive, reading(deals[:6], ("7", "3")))
    archive.correct([1], {"razem.put_right": "yes"})
    assert archive.get(1).sheet.verdict == "ok"
    assert put(archive, reading(deals, ("9", "5"))).result == "updated"
    assert kinds(archive.get(1).sheet, "mistake") == [("razem_wrong", None)]


def test_a_decision_follows_its_mistake_to_a_later_photo_and_to_another_archive(archive, tmp_path):
    deals = rows(1, "3:0 0:1 1:0(2) 0:2 1:0 0:1 0:2 1:0")
    photograph(archive, reading(deals[:6]))
    archive.correct([1], {"3.put_right": "yes"})
    assert photograph(archive, reading(deals)).result == "updated"
    joining.join(other := Archive(tmp_path / "other"), archive.folder)
    assert [(each.verdict, each.games) for each in other.sheets()] == [("ok", [[7, 6]])]
