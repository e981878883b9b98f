"""Game IDs that Simon Tatham's own programs made, with `--generate`. Each such puzzle has exactly one answer."""

import pytest

import encoders

IDS = [
    ("slant", "slant", "5x5:a2c0d3c1a1a2b3f1b2a2b"),
    ("slant", "slant", "3x20:f3a0a201f20a1c3c121b02a2a13g211a1a0a2g1a1b3b3a002d1a"),
    ("bridges", "hashi", "7x7m2:3d4h4d5b3a1k3c3a4e2"),
    ("bridges", "hashi", "10x10m2:4a4b1a5a2l3c1b2k3e6a6u2a1c3k23b2c2b"),
    ("pearl", "masyu", "8x8:BbWcBiWWWaWiWbWbWgWbWWbBjB"),
    ("loopy", "slitherlink", "10x7t0:2a2a2b1b21e22220a1a0c3b2b223a3a2a31b32a23c2c1c3a2d"),
    ("singles", "hitori", "5x5:1255221134413552451253344"),
    ("singles", "hitori", "11x4:218743a67321a4b834a676784aa19547b8a57a361692"),
    ("pattern", "nonogram", "10x10:1/1.2/8/1.5/5/4/1.1.6/8/4/3/4.2/1.1/1.2/3.3/9/9/7/6/1/1"),
    ("pattern", "nonogram", "2x9:4.1/4/2/2/2/2////1/"),
    ("range", "kurodoko", "9x6:d2_3d9g5_8n14_12g9d3_6d"),
    ("range", "kurodoko", "12x8:5f7b11_8c8l13m13b10d3b3m5l12c5_12b11f2"),
    ("keen", "kenken", "5:_aa_a_8a4ba_a__a_aa,m5m96m15m3m8m8m5m10m15m3m8"),
    ("keen", "kenken", "6:a5_10a_a3ba_3a__aa__a_3a__aa_,m12a6m12m10d2s1m6s2a7s3s2s1a7a8a7s1m6"),
    ("towers", "skyscrapers", "4:2/1/2/3/2/3/2/1/2/3/1/3/2/2/4/1"),
    ("towers", "skyscrapers", "6:///2/4//3///4///1//3/////1/2/5//,zd2e"),
    ("rect", "shikaku", "15x15:zr3l15f27b36f10r20g7o20r20o8b9d6l6u2h22m12e2"),
    ("galaxies", "galaxies", "7x7:nizxikkzkjt"),
    ("galaxies", "galaxies", "10x6:vnzdzeajzpzadlj"),
    ("filling", "fillomino", "9x7:35b4h9a62e555e9c2a44996b4a6a9a9i2423"),
    ("filling", "fillomino", "5x12:a48h3a883c37c85578g6d36c9a68c4d4a"),
    ("lightup", "akari", "9x5:a2b1d3gBaBBB0cBB1BbB3eBBBbB"),
    ("lightup", "akari", "10x10:f2b1c1cBe0bB1b0aBb0zbBb1a1bBBb0eBc3c0bBf"),
    ("solo", "sudoku", "3x2:a5a6a2b2g1b1g4b4a6a3a"),
    ("solo", "sudoku", "3x3x:8_6c4a2e5a8b5h3_9h1b7b9h6_4h8b4a6e8a4c3_1"),
    ("solo", "jigsaw-sudoku", "6j:e1_5a6r2a3_1e,a_c_bba_ad_dc_aa_baa_aaabc"),
    ("solo", "killer-sudoku", "2x3k:zj,a_a___a___a__________aaaaa_bbb___b__aaaa,5a7_10a6_5_15a5d9_9a8_7b15_6b10c9f"),
]


@pytest.mark.parametrize(("game", "name", "game_id"), IDS)
def test_a_generated_puzzle_is_read_bare_or_in_a_link_and_is_unique(game, name, game_id):
    result = encoders.solve(
        f"https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/{game}.html#{game_id}", unique=True
    )
    assert (result.kind.name, result.unique) == (name, True)
    assert result.kind.parse(game_id) == result.puzzle
