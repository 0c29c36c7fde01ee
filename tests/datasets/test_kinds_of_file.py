"""Layouts of well-known sources, written from memory round made-up numbers."""

import datetime
import io

import numpy as np
import openpyxl
import pytest

from polyplay.core import Refusal, fit_polynomial
from polyplay.datasets.reader import File, Options, Question, Student, read_roster, read_table

X, Y = [2001, 2002, 2004, 2007, 2008], [4.5, 6.25, 5.5, 9.75, 8.5]


def rows(form, xs=X):
    return "".join(
        form.format(x=x, y=y, n=n, comma=str(y).replace(".", ","), name="ABCDE"[n - 1]) + "\n"
        for n, (x, y) in enumerate(zip(xs, Y, strict=True), start=1)
    )


def read(content, x="x", y="y", **options):
    content = content.encode() if isinstance(content, str) else content
    return File(content, "mine").table(Options(**options), [x, y]).dataset([x], y)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


PAIRS = list(zip(X, Y, strict=True))
NIST = """NIST/ITL StRD
Dataset Name:  Made up (Madeup.dat)

File Format:   ASCII
               Certified Values  (lines 31 to 46)
               Data              (lines 61 to 96)

Data:          1 Response Variable (y)
               1 Predictor Variable (x)
               5 Observations

Model:         Linear Class
               2 Parameters (B0,B1)

               y = B0 + B1*x + e

     Parameter          Estimate             of Estimate

        B0        -0.262323073774029     0.232818234301152
        B1         1.00211681802045      0.429796848199937E-03

     Standard Deviation   0.884796396144373
     R-Squared            0.999993745883712

Source of Degrees of    Sums of             Mean
Variation  Freedom      Squares            Squares           F Statistic

Regression    1     4255954.13232369   4255954.13232369   5436385.54079785
Residual     34     26.6173985294224   0.782864662630069

Data:       y          x
"""
LAYOUTS = {
    "nist": (NIST + rows("     {y}     {x}"), "x", "y"),
    "noaa trends": (
        '# USE OF DATA, "fair use\n# Contact: the lab, 2023\n#\n# year     mean      unc\n'
        + rows("  {x}   {y}   0.12"),
        "year",
        "mean",
    ),
    "noaa at a glance": (
        "Global Land and Ocean Anomalies\nUnits: Degrees Celsius\nBase Period: 1901-2000\nMissing: -999\n"
        "Year,Anomaly\n" + rows("{x},{y}"),
        "Year",
        "Anomaly",
    ),
    "buoy": (
        "#YY  MM WDIR WSPD\n#yr  mo degT m/s\n" + rows("{x} 01 120 {y}"),
        "YY",
        "WSPD",
    ),
    "met office": (
        "Somewhere\nLocation 507800E 176700N, Lat 51.479 Lon -0.449, 25m amsl\n"
        "Missing data (more than 2 days missing in month) is marked by  ---.\n"
        "   yyyy  mm   tmax    tmin      af\n              degC    degC    days\n"
        + rows("   {x}   {n}  {y:5}     3.3     ---").replace("8.5 ", "8.5*")[:-1]
        + "  Provisional\n",
        "yyyy",
        "tmax",
    ),
    "gistemp csv": (
        "Land-Ocean: Global Means\nYear,Jan,Feb,J-D\n" + rows("{x},-.18,.07,{y}") + "2009,1.2,***,***\n",
        "Year",
        "J-D",
    ),
    "gistemp text": (
        "    GLOBAL Index in 0.01 degrees Celsius   base period: 1951-1980\n\n        AnnMean\n"
        "Year   Jan  J-D  DJF\n"
        + rows("{x}   -18  {y}  ***").replace("2007", "\nYear   Jan  J-D  DJF\n2007")
        + "\nDivide by 100 to get changes in degrees Celsius (deg-C).\n"
        "Example      --      Table Value :      40\n",
        "Year",
        "J-D",
    ),
    "world bank": (
        '"Data Source","World Development Indicators",\n\n"Last Updated Date","2023-12-18",\n\n'
        '"Country Name","Country Code","1960","1961","1962",\n"Nowhere","NOW","","","",\n'
        + rows('"Land {name}","{name}","","{x}.0","{y}",'),
        "1961",
        "1962",
    ),
    "databank": (
        "Country,Code,1990 [YR1990],2000 [YR2000]\n"
        + rows("Land {name},{name},{x},{y}")
        + "Z,Z,..,..\n,,,\nData from database: Indicators,,,\nLast Updated: 12/18/2023,,,\n",
        "1990",
        "2000",
    ),
    "eurostat": (
        "freq,unit,geo\\TIME_PERIOD\t2019 \t2020 \t2021 \n"
        + rows("A,PC,{name}\t{x}00 \t{x}.0 \t{y} ").replace("5.5 ", "5.5 p")
        + "A,PC,Z\t: \t: c\t: \n",
        "2020",
        "2021",
    ),
    "years across, falling": (
        "firm,2023,2022\n" + rows("{name},{x}00,{y}").replace("00,", "00e-2,"),
        "2",
        "3",
        1,
    ),
    "a comment in sentences": (
        "# from the lab\n# taken by hand\n" + rows("{x} {y} 1"),
        "column 1",
        "column 2",
    ),
    "names that end a comment": ("# from the lab\n# x y z\n" + rows("{x} {y} 1"), "x", "y"),
    "months across": ("place,2020-01,2020-02\n" + rows("{name},{x},{y}"), "2020-01", "2020-02"),
    "events as names": ("who,100m,400m\n" + rows("{name},{x},{y}"), "100m", "400m"),
    "qualtrics": (
        "StartDate,Progress,Q1,Q2\nStart Date,Progress,In which year?,How many hours?\n"
        '"{""ImportId"":""startDate""}","{""ImportId"":""progress""}","{""ImportId"":""QID1""}",'
        '"{""ImportId"":""QID2""}"\n' + rows("2023-01-0{n} 10:00:00,100,{x},{y}"),
        "Q1",
        "Q2",
    ),
    "vernier": (
        "Vernier Format 2\nUntitled.cmbl 1/1/2020 10:00:00 .\nLatest\nTime\tTemperature\nt\tTemp\ns\t°C\n\n"
        + rows("{x}\t{y}"),
        "Time",
        "Temperature",
    ),
    "logger": (
        '"TOA5","Site","CR1000","1234"\n"TIMESTAMP","RECORD","AirTC","RH"\n'
        '"TS","RN","Deg C","%"\n"","","Avg","Smp"\n' + rows('"2023-01-0{n} 10:00:00",{x},{y},"NAN"'),
        "RECORD",
        "AirTC",
    ),
    "river gauge": (
        "# Data for 1 site\n#\nagency\tyear\tflow\tcode\n5s\t4s\t14n\t10s\n" + rows("US\t{x}\t{y}\tA"),
        "year",
        "flow",
    ),
    "a small table above": (
        "latitude,longitude,elevation\n52.5,13.4,38\n\nyear,rain,sun\n" + rows("{x},{y},1"),
        "year",
        "rain",
    ),
    "another table below": ("x,y\n" + rows("{x},{y}") + "\nslope,offset\n0.5,3\n", "x", "y"),
    "headings among the rows": (
        "name,x,y\nNorth,,\n" + rows("{name},{x},{y}").replace("D,", "South,,\nD,"),
        "x",
        "y",
    ),
    "uci": (rows('{y}   8   {x}.      ?   1\t"a b c"'), "3", "1"),
    "arff": ("% 1. Title: made up\n@relation r\n@attribute x real\n@data\n" + rows("{x},{y},a"), "1", "2"),
    "printed data frame": ("      x     y\n" + rows("{n}  {x}  {y}"), "x", "y"),
    "r with commas": ('"x","y","note"\n' + rows('"{n}",{x},{y},'), "x", "y"),
    "r with named rows": ('"x"\t"y"\n' + rows('"Car {name}"\t{x}\t{y}'), "x", "y"),
    "markdown": ("| x | y |\n|--:|--:|\n" + rows("| {x} | {y} |"), "x", "y"),
    "spaces in names": ("Time (s)  Air temp (C)\n" + rows("{x}      {y}"), "Time", "Air temp"),
    "spaces in words": ("city x y\n" + rows("{name} {x} {y}").replace("B", "New B"), "x", "y"),
    "timestamps and spaces": ("when x y\n" + rows("2020-01-0{n} 10:00 {x} {y}"), "x", "y"),
    "tabs for alignment": ("x\ty\n" + rows("{x}\t\t{y}"), "x", "y"),
    "a list with semicolons": ("x,y,ticks\n" + rows("{x},{y},1;2;3;4"), "x", "y"),
    "commas in names": ("Year, AD;Mass, kg\n" + rows("{x};{comma}"), "Year, AD", "Mass, kg"),
    "a name that starts with a mark": ("% fat,# of rooms\n" + rows("{y},{x}"), "# of rooms", "% fat"),
    "numbered rows": ("#,x,y\n" + rows("{n},{x},{y}"), "x", "y"),
    "every id has a mark": ("id,x,y\n" + rows("#{n},{x},{y}"), "x", "y"),
    "units in the cells": ("x,y\n" + rows("{x} cm,{y} kg"), "x", "y"),
    "a source with a comma": ("x,y\n" + rows("{x},{y}") + "Source: our office, 2020\n", "x", "y"),
    "a total in the x column": ("x,y\n" + rows("{x},{y}") + "合計,34.5\n", "x", "y"),
    "a total with no label": ("x,y\n" + rows("{x},{y}") + "10022,34.5\n", "x", "y"),
    "a total with a rate": ("n,x,y\n" + rows("{name},{x},{y}") + "Yhteensä,10022,7.1\n", "x", "y"),
    "a mean and its spread": (
        "n;x;y\n" + rows("{name};{x};{comma}") + "Moyenne;2004,4;6,9\nÉcart type;3,05;2,17\n",
        "x",
        "y",
    ),
    "a change below the total": (
        "n,x,y\n" + rows("{name},{x},{y}") + "Summa,10022,34.5\nÖkning,3,0.2\n",
        "x",
        "y",
    ),
    "an opening mean": ("n,x,y\nВ среднем,2004.4,6.9\n" + rows("{name},{x},{y}"), "x", "y"),
    "subtotals": (
        "n,x,y\n"
        + rows("{name},{x},{y}").replace("D,", "Nord,6007,16.25\nD,")
        + "Süd,4015,18.25\nAlle,10022,34.5\n",
        "x",
        "y",
    ),
    "a total among the rows": (
        "n,x,y\n" + rows("{name},{x},{y}").replace("D,", "World,10022,34.5\nD,"),
        "x",
        "y",
    ),
    "decimal commas and spaces": (rows("{x},0 {comma}"), "1", "2"),
    "a remark after every row": ("x y\n" + rows("{x} {y} # run {n}"), "x", "y"),
    "a firm called total": ("n,x,y\n" + rows("{name},{x},{y}").replace("E,", "Total,"), "x", "y"),
    "years in a workbook": (
        workbook(S=[["Output by year"], [], ["land", 1990, 2000], *(["a", x + 0.0, y] for x, y in PAIRS)]),
        "1990",
        "2000",
        3,
    ),
    "the sheet with the columns": (workbook(A=[["a", "b"], *PAIRS[1:]], B=[["x", "y"], *PAIRS]), "x", "y"),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_numbers(name):
    content, x, y, *header = LAYOUTS[name]
    try:
        data = read(content, x, y)
    except Question as question:
        # Here x looks like years itself, so years above it may be asked about.
        assert header and question.option == "header", question
        data = read(content, x, y, header=header[0])
    assert (data.x.values.tolist(), data.y.values.tolist()) == (X, Y)


@pytest.mark.parametrize(
    ("name", "label"),
    [("vernier", "Temperature (°C)"), ("met office", "tmax (degC)"), ("units in the cells", "y (kg)")],
)
def test_units(name, label):
    assert read(*LAYOUTS[name]).y.label == label


@pytest.mark.parametrize(
    ("cells", "options", "first", "last"),
    [
        ("2020-01-31|2020-03-01", {}, "2020-01-31", "2020-03-01"),
        ("1/2/2020|13/2/2020", {}, "2020-02-01", "2020-02-13"),
        ("1/2/2020|1/13/2020", {}, "2020-01-02", "2020-01-13"),
        ("1/2/2020|3/4/2020", {"dates": "mdy"}, "2020-01-02", "2020-03-04"),
        ("01.02.2020|03.04.2020", {}, "2020-02-01", "2020-04-03"),
        ("15/01/99|20/02/01", {}, "1999-01-15", "2001-02-20"),
        ("5-Jan-20|17-Sep-21", {}, "2020-01-05", "2021-09-17"),
        ("March 5, 2020|Tue, Dec 1st 2020", {}, "2020-03-05", "2020-12-01"),
        ("2020M01|2021M12", {}, "2020-01-01", "2021-12-01"),
        ("2020-Q2|2021 Q4", {}, "2020-04-01", "2021-10-01"),
        ("2020-W01|2021-W01", {}, "2019-12-30", "2021-01-04"),
        ("1989 JAN|1989 FEB", {}, "1989-01-01", "1989-02-01"),
        ("2020年1月5日|2020年12月25日", {}, "2020-01-05", "2020-12-25"),
        ("2021. 01. 03.|2021. 1. 14.", {}, "2021-01-03", "2021-01-14"),
        ("2021. 01. 03. 9:05|2021.01.04. 14:30", {}, "2021-01-03 09:05", "2021-01-04 14:30"),
        ("3. 1. 2021|4. 2. 2021.", {}, "2021-01-03", "2021-02-04"),
        ("20200130|20200131|20200201|20200202", {}, "2020-01-30", "2020-02-02"),
        (
            "2020-01-01T23:30:00+01:00|2020-01-02T01:00:00.5Z",
            {},
            "2020-01-01 22:30:00.000",
            "2020-01-02 01:00:00.500",
        ),
        ("1/13/2020 12:05 AM|1/13/2020 12:05 PM", {}, "2020-01-13 00:05", "2020-01-13 12:05"),
        ("23:50|23:55|00:00|00:05", {}, "23:50", "24:05"),
        ("3:45.2|4:01.9", {}, "00:03:45.200", "00:04:01.900"),
    ],
)
def test_dates(cells, options, first, last):
    x = read("x\ty\n" + "".join(f"{cell}\t{n}\n" for n, cell in enumerate(cells.split("|"))), **options).x
    assert (x.time.text(x.values[0]), x.time.text(x.values[-1])) == (first, last)
    assert x.time.parse(last) == pytest.approx(x.values[-1])


def test_a_workbooks_times_durations_percents_and_hidden_rows():
    book = openpyxl.Workbook()
    book.active.append(["clock", "took", "share"])
    for n in (1, 2, 4):
        book.active.append([datetime.time(9, n), datetime.timedelta(hours=10 * n), n / 8])
        book.active.cell(book.active.max_row, 3).number_format = "0.0%"
    book.active.row_dimensions[3].hidden = True
    book.save(content := io.BytesIO())
    data = read_table(content.getvalue(), "log.xlsx").dataset(["clock", "took"], "share")
    assert [column.values.tolist() for column in (*data.inputs, data.y)] == [
        [1, 2, 4],
        [10, 20, 40],
        [0.125, 0.25, 0.5],
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y\n01/02/2024,1\n02/02/2024,2\n", "2024-02-01 or 2024-01-02.*--dates dmy or --dates mdy"),
        ("x,y\n24-01-15,1\n24-01-16,2\n", "--dates dmy or --dates ymd"),
        ("x,y\n2023-02-28,1\n2023-02-30,2\n2023-03-01,2\n", "Line 3 has “2023-02-30”"),
        ("x;y;v\n1;1,675;1.2\n2;1,745;1.3\n", "--decimal"),
        ("x;y;ticks\n1;1.675;1,4\n2;1.745;2,5\n", "--decimal"),
        ("x,y\n1,2\n2,5\n4,7\n5,9\n12,23\n", "Line 6 may be a total.*--totals skip or --totals keep"),
        ("dose,5,10\nA,0.1,0.3\nB,0.2,0.5\nC,0.15,0.4\n", "names or data.*--header 1 or --header none"),
        ("n,x,y\nHanna,2,5\nDolores,1,3\nAnn,2,6\nEve,5,14\n", "Line 5 may be a total"),
        ("x,y\n4,3\n4,0\n0,3\n0,2\n0,0\n0,1\n3,0\n1.57,1.29\n", "Line 9 may be a total or a mean"),
        ("0,1\n1.5,2.5\n7,3.25\n2.5,9.5\n4.5,4.75\n0.5,1.5\n", "names or data"),
        (
            "town,2000,2010\nA,1520,1610\nB,1890,1950\nC,2040,2090\nD,1750,1820\nE,2300,2410\n",
            "names or data",
        ),
        (workbook(A=[["x", "y"], *PAIRS], B=[["x", "y"], *PAIRS]), "“A”, “B”.*--sheet"),
        ("x,y\n1,5\n2,<0.1\n3,6\n", "--missing '<0.1'"),
        ("x,y\nND,5\nND,1\nND,6\n1.5,2\n2.5,3\n", "Line 2 has “ND” in “x”, which is not a number"),
        (
            workbook(A=[["a", "b"], *PAIRS], B=[["x", "y"], *PAIRS], C=[["x", "y"], *PAIRS]),
            "“B”, “C”.*--sheet",
        ),
    ],
)
def test_what_is_unclear_is_asked(content, message):
    with pytest.raises(Question, match=message):
        read(content)


def column(values):
    return "x,y\n" + "".join(f"{n},{value}\n" for n, value in enumerate(values, start=1))


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        ([310.2, -99.99, 315.1, 420.5], ["-99.99"]),
        ([0, 12, 4000, -999, 250, 31], ["-999"]),
        ([21.5, 999.9, 19, -9999, 24], ["-9999", "999.9"]),
        ([2.6, -200, 2.0, 1.2, -200, 4.4], ["-200"]),
        ([171, 0, 165, 180, 0, 158], ["0"]),
        ([1, 2, 3, 4, 5, 99], ["99"]),
        ([1.5, 2.5, 1e30, 2], ["1e+30"]),
        ([21.5, 19, 480, 24, 22], []),
        ([1, 1, 10, 10, 100, 100, 1000, 1000], []),
        ([0, 0, 0, 1, 1, 1], []),
        ([0, 0, 5, 5, 10, 10, 20, 20], []),
        ([55, 71, 99, 84, 62, 90], []),
        ([-9, -4, 0, 3, 8], []),
        ([1, 2, 3, 9], []),
        ([9.99, 19.99, 29.99, 49.99, 999.99], []),
        ([6, 7, 11, 14, 16, 52, 52], []),
    ],
)
def test_codes_are_asked_about_and_honest_outliers_are_not(values, codes):
    if codes:
        with pytest.raises(Question) as asked:
            read(column(values))
        assert list(asked.value.values) == codes
    assert read(column(values), missing=codes).y.values.tolist() == [v for v in values if str(v) not in codes]


@pytest.mark.parametrize("above", ["", ",Before,After\n", "Table 1,,\n"])
def test_years_are_names(above):
    data = read(above + "land,2000,2010\nA,200,500\nB,300,420\nC,540,610\nD,80,95\n", "2", "3")
    assert (data.y.name, len(data)) == ("2010", 4)


@pytest.mark.parametrize("last", ["Totale,12,23", ",12,23", "Media,3.0,5.8", "Yht.,3,23"])
def test_summaries_of_a_few_small_numbers(last):
    assert len(read(f"n,x,y\nA,1,2\nB,2,5\nC,4,7\nD,5,9\n{last}\n")) == 4


def test_no_honest_row_is_taken_for_a_total():
    random = np.random.default_rng(0)
    names = ["Ann", "Boris", "Chen", "Dolores", "Eve", "Farid", "Gus", "Hannelore"]
    asked = 0
    for _ in range(400):
        x = np.round(random.lognormal(0, 1, random.integers(4, 9)) * random.choice([1, 2, 6, 20]))
        y = np.round(2 * x + random.normal(0, 1, len(x)))
        content = "n,x,y\n" + "".join(f"{n},{a:g},{b:g}\n" for n, a, b in zip(names, x, y, strict=False))
        totals = read_table(content.encode(), "mine").totals
        assert not totals.sure, content
        asked += bool(totals.unclear)
    assert asked < 12


@pytest.mark.parametrize(
    "cells",
    [
        pytest.param("0,0 8,17 3,7 1,2 0,0 1,2 2,4 1,2", id="a minimum and a sum"),
        pytest.param("1,3 2,4 3,7 1,2 4,10 5,12 3,9", id="subtotals"),
        pytest.param("1,10 2,-32 3,122 4,-80", id="a sum in one column"),
        pytest.param("2,4 4,7 4,9 7,13 17,33", id="a sum in two columns"),
        pytest.param("96,192 15,29 13,26 5,12 50,100 4,7 15,30 28,57", id="a mean in two columns"),
        pytest.param("5,2.25 37,16.65 60,27 71,31.95 223,100.35 303,136.35 700,315", id="in two units"),
        pytest.param("1,0.45 3,1.35 4,1.8 4,1.8 5,2.25 8,3.6 17,7.65", id="subtotals in two units"),
    ],
)
def test_small_numbers_that_add_up_by_luck_are_not_skipped(cells):
    names = ["Li", "Ivo", "Chen", "Farid", "Kemal", "Boris", "Eve", "Dolores"]
    content = "n,x,y\n" + "".join(f"{n},{pair}\n" for n, pair in zip(names, cells.split(), strict=False))
    assert not read_table(content.encode(), "mine").totals.sure


@pytest.mark.parametrize(
    ("comment", "chosen", "names"),
    [
        ("Station data", ("1", "2"), ("column 1", "column 2")),
        ("year level", ("year", "level"), ("year", "level")),
        ("year level", ("year", "column 2"), ("year", "level")),
        ("x y", ("1", "2"), ("x", "y")),
    ],
)
def test_a_comment_gives_names_only_when_they_are_used(comment, chosen, names):
    np.savetxt(content := io.BytesIO(), PAIRS, header=comment)
    data = read(content.getvalue(), *chosen)
    assert (data.x.name, data.y.name, data.y.values.tolist()) == (*names, Y)


def test_text_is_a_predictor():
    table = read_table(b"x,g,y\n1,None,2\n2,Some,3\n3,NA,4\n4,Some,6\n5,All,\n6,None,1\n", "mine")
    groups = table.dataset(["x", "g"], "y").inputs[1]
    assert (groups.levels, groups.values.tolist()) == (("None", "Some"), [0, 1, 1, 0])
    with pytest.raises(Refusal, match=r"“None”|“Some”"):
        table.dataset(["x"], "g")
    many = "x,g,y\n" + "".join(f"{n},g{n % 31},{n}\n" for n in range(99))
    with pytest.raises(Refusal, match=r"31 different values.*at most 30"):
        read_table(many.encode(), "mine").dataset(["x", "g"], "y")


def test_a_column_that_is_another_plus_a_constant_is_named():
    data = read_table(b"C,K,y\n1.1,274.25,2\n5,278.15,3\n9.3,282.45,7\n", "mine").dataset(["C", "K"], "y")
    assert data.notes[0].startswith("“K” is “C” plus a constant")


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("año,tamaño µm²", "cp1252"),
        ("Рост,Вес", "cp1251"),
        ("身高,体重", "gbk"),
        ("年齢,テスト", "cp932"),
        ("wzrost,długość", "cp1250"),
        ("키,몸무게", "cp949"),
        ("x,€", "utf-16-le"),
    ],
)
def test_a_wrong_guess_at_the_encoding_changes_no_number(names, encoding):
    table = read_table((names + "\n" + rows("{x},{y}")).encode(encoding), "mine")
    data, written = table.dataset(["1"], "2"), np.loadtxt(rows("{x},{y}").splitlines(), delimiter=",")
    np.testing.assert_array_equal(np.column_stack([data.x.values, data.y.values]), written)
    assert table.names == tuple(names.split(",")) or (encoding != "cp1252" and "guessed" in table.notes[0])


ANN, BO = Student("Ann Lee", "007", "ann@example.edu"), Student("Bo Ng", "012", "bo@example.edu")


@pytest.mark.parametrize(
    ("content", "students"),
    [
        (
            '"First name","Last name","ID number",Institution,"Email address","Quiz 1 (Real)"\n'
            "Ann,Lee,007,,ann@example.edu,8.5\nBo,Ng,012,,bo@example.edu,-\n",
            [ANN, BO],
        ),
        (
            "Student,ID,SIS Login ID,Section,Quiz 1 (101),Current Score\n,,,,Manual Posting,\n"
            "    Points Possible,,,,10.00,(read only)\nAnn Lee,007,ann@example.edu,S1,8,80\n"
            'Bo Ng,012,bo@example.edu,S1,,\n"Student, Test",999,abc,S1,,\n',
            [ANN, BO],
        ),
        (
            "Estudiante;ID;Correo;Grupo\nPuntos posibles;;;\n"
            "Ann Lee;007;ann@example.edu;a\nBo Ng;012;bo@example.edu;a\n",
            [ANN, BO],
        ),
        (
            workbook(
                S=[
                    ["Statistics 101"],
                    [],
                    ["No.", "Name", "Student ID"],
                    [1, "Ann Lee", "007"],
                    [2, "Bo Ng", 12],
                ]
            ),
            [Student("Ann Lee", "007"), Student("Bo Ng", "12")],
        ),
        ("Statistics 101\n\nAnn Lee\nBo Ng\n", [Student("Ann Lee"), Student("Bo Ng")]),
        ("007,Ann Lee,ann@example.edu\n012,Bo Ng,bo@example.edu\n", [ANN, BO]),
        (
            "name,id\nAnn Lee,\nBo Ng,012\nCy,3\n",
            [Student("Ann Lee"), Student("Bo Ng", "012"), Student("Cy", "3")],
        ),
        ("José Núñez\nZoë\n".encode("cp1252"), [Student("José Núñez"), Student("Zoë")]),
        (
            workbook(
                Cover=[["Name", "Statistics 101"], ["Term", "Fall"]],
                Class=[
                    ["Name", "Statistics 101"],
                    ["Name", "ID", "Mark"],
                    ["Ann Lee", "#007", 4],
                    ["Average", None, 4],
                ],
            ),
            [Student("Ann Lee", "007")],
        ),
        ("ФИО,Номер,Почта\nAnn Lee,007,ann@example.edu\nBo Ng,012,bo@example.edu\n", [ANN, BO]),
    ],
    ids=[
        "moodle",
        "canvas",
        "translated",
        "xlsx",
        "title",
        "unheaded",
        "no id yet",
        "western",
        "cover",
        "unknown headings",
    ],
)
def test_rosters(content, students):
    assert read_roster(content.encode() if isinstance(content, str) else content, "class") == students


def test_the_refusal_of_a_column_that_is_another_plus_a_constant_names_both():
    celsius = np.arange(12.0) ** 1.5
    with pytest.raises(Refusal, match="kelvin is celsius plus a constant"):
        fit_polynomial(
            np.column_stack([celsius, celsius + 273.15]), celsius % 5, 1, names=["celsius", "kelvin"]
        )


@pytest.mark.parametrize(
    ("word", "encoding"), [("Владивосток", "cp1251"), ("กรุงเทพมหานคร", "cp874"), ("广州市天河区", "gbk")]
)
def test_a_file_that_is_mostly_text_in_another_script_is_not_refused(word, encoding):
    text = "\n".join([f"{word},x,y", *(f"{word * 3},{x},{x * x % 7}" for x in range(1, 9))])
    data = read_table(text.encode(encoding), "mine").dataset(["x"], "y")
    assert data.y.values.tolist() == [x * x % 7 for x in range(1, 9)]
