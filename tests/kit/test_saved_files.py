"""Files that hold more, or less, than one tidy grid."""

import pytest

import encoders
from dlx_core import InputError

ROWS = "3 - 3 - -\n- - - - -\n- 2 - - 1\n- - - - -\n- - 0 - -\n"
PACKED = ROWS.replace(" ", "").replace("-", ".")
parse = encoders.slitherlink.parse


def written(text):
    return encoders.slitherlink.write(parse(text))


@pytest.mark.parametrize("rows", [ROWS, PACKED])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "# another\n"])
def test_two_grids_are_not_read_as_one_tall_one(rows, gap):
    with pytest.raises(InputError, match="several grids") as error:
        parse(rows + gap + rows)
    assert error.value.line == 6 + gap.count("\n")
    assert written("10 5\n" + rows + gap + rows) == "10 5\n" + ROWS * 2


def test_two_grids_with_headers_point_to_batches():
    with pytest.raises(InputError, match=r"line 8: .*several grids.*batch"):
        parse(f"5 5\n{ROWS}\n5 5\n{ROWS}")


@pytest.mark.parametrize(
    "text", ["5\n" + ROWS, "5\n" + PACKED, "# 12\n" + ROWS, "// 1 2 3\n" + ROWS, ROWS.replace("\n", "\n\n")]
)
def test_short_headers_comments_and_double_spacing(text):
    assert written(text) == "5 5\n" + ROWS


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04\x14\0", "save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1", "save it as CSV"),
        (bytes(1 << 17), "not a text"),
    ],
    ids=["xlsx", "xls", "zeros"],
)
def test_binary_files_are_named_as_such(tmp_path, monkeypatch, data, cause):
    monkeypatch.setattr("encoders._source.loading.MAX_BYTES", 100_000)
    (tmp_path / "grid").write_bytes(data)
    with pytest.raises(InputError, match=cause) as error:
        encoders.solve("slitherlink", tmp_path / "grid")
    assert error.value.file == str(tmp_path / "grid")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_a_long_file_may_have_a_character_across_the_part_that_is_checked_first(tmp_path, encoding):
    text = "# a" + "\U0001f600" * 20_000 + "ab\n" + ROWS
    (tmp_path / "grid").write_text("#" + text, encoding)
    assert encoders.load(encoders.slitherlink, tmp_path / "grid").text == "#" + text


def test_a_title_between_packed_grids_is_not_blamed_on_their_width():
    with pytest.raises(InputError, match=r"line 7: this line has spaces.*several grids"):
        parse(f"Grid 01\n{PACKED}Grid 02\n{PACKED}")


def test_the_line_that_tells_excel_the_separator_is_skipped():
    rows = "-;2\n-;-\ns;s\ne;e\n"
    assert encoders.blockparty.parse("sep=;\n" + rows) == encoders.blockparty.parse(rows)


@pytest.mark.parametrize("first_row", ['-, "4,", "6,"', '-,"4,","6,"'])
def test_quoted_kakuro_clues_with_spaces_after_commas(first_row):
    saved = first_row + '\n",3", 0, 0\n",7", 0, 0\n'
    assert encoders.kakuro.parse(saved) == encoders.kakuro.parse("3 3\n- 4, 6,\n,3 0 0\n,7 0 0\n")
