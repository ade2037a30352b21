import pytest

from rocteach.publish.markdown import markdown_html


def test_a_bar_in_a_formula_does_not_split_a_table_cell():
    page = markdown_html("| a | b |\n|---|---|\n| $P(A|B)$ | $5 |")
    assert (page.count("<td"), page.count("<math")) == (2, 1)


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"\mathcal N", "𝒩"),
        (r"\mathbb R", "ℝ"),
        (r"\boldsymbol{\theta}", "𝜽"),
        (r"X \sim N", "<mo>∼"),
    ],
)
def test_styled_letters_keep_their_style(latex, shown):
    assert shown in markdown_html(f"${latex}$")
