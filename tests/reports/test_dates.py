from datetime import date, timedelta

import pytest

from bot.reports.dates import roman_date


@pytest.mark.parametrize(
    ("day", "roman"),
    [
        ("2002-10-28", "a.d. V Kal. Nov. MMDCCLV"),
        ("2008-09-09", "a.d. V Id. Sept. MMDCCLXI"),
        ("2000-07-07", "Non. Quin. MMDCCLIII"),
        ("2002-09-12", "prid. Id. Sept. MMDCCLV"),
        ("2002-01-29", "a.d. IV Kal. Feb. MMDCCLV"),
        ("2002-02-03", "a.d. III Non. Feb. MMDCCLV"),
        ("2002-08-01", "Kal. Sext. MMDCCLV"),
        ("2002-03-15", "Id. Mart. MMDCCLV"),
        ("2002-12-31", "prid. Kal. Ian. MMDCCLV"),
        ("2004-02-24", "a.d. bis VI Kal. Mart. MMDCCLVII"),
        ("2004-02-29", "prid. Kal. Mart. MMDCCLVII"),
    ],
)
def test_known_roman_dates(day, roman):
    assert roman_date(date.fromisoformat(day)) == roman


def test_each_day_of_a_leap_year_has_a_name_of_its_own():
    assert len({roman_date(date(2004, 1, 1) + timedelta(days=n)) for n in range(366)}) == 366
