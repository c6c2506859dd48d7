import struct
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata
import scipy.io
import scipy.sparse

from fslib.data import limits
from tests.data.files import assert_holds, expression, read, refusal, write

X, SHEET = expression(6, 4)


def series_matrix(fields, table=None):
    table = X.T.rename_axis("ID_REF").to_csv(sep="\t") if table is None else table
    lines = [
        '!Series_title\t"A study"',
        *("\t".join([name, *(f'"{cell}"' for cell in cells)]) for name, cells in fields),
    ]
    return write(
        "GSE1_series_matrix.txt",
        "\n".join([*lines, "!series_matrix_table_begin", f"{table}!series_matrix_table_end"]),
    )


def gct():
    table = X.T.rename_axis("Name")
    table.insert(0, "Description", ["1", "2", "3", "4"])
    return write("m.gct", "#1.2\n4\t6\n" + table.to_csv(sep="\t"))


def test_geo_fields_go_by_their_keys_not_their_lines():
    first = ["state: control", "sex: F", "State: control", "state: tumour", "sex: M", "state: tumour"]
    second = ["sex: M", "state: tumour", "sex: F", "", "state: control", "sex: M"]
    path = series_matrix([("!Sample_characteristics_ch1", first), ("!Sample_characteristics_ch1", second)])
    assert_holds(read(path, label="state"), X, SHEET)
    assert read(path, label="sex", classes=["F", "M"]).y.to_dict() == {
        "S0": "M",
        "S1": "F",
        "S2": "F",
        "S4": "M",
        "S5": "M",
    }


@pytest.mark.parametrize("label", [None, "treatment"])
def test_a_missing_geo_label_lists_the_fields(label):
    path = series_matrix(
        [("!Sample_source_name_ch1", SHEET["class"]), ("!Sample_characteristics_ch1", ["line: A375"] * 6)]
    )
    message = refusal(path, label=label)
    assert "source_name_ch1: 'control' (3), 'tumour' (3)" in message and "line: 'A375' (6)" in message
    assert_holds(read(path, label="source_name_ch1"), X, SHEET)


def test_a_geo_record_without_values_or_without_an_end():
    message = refusal(series_matrix([], '"ID_REF"\t"S0"\t"S1"\n'))
    assert "holds no values" in message and "supplementary" in message
    path = Path(series_matrix([]))
    path.write_text(path.read_text().removesuffix("!series_matrix_table_end\n"))
    assert "cut short" in refusal(str(path))


@pytest.mark.parametrize("codes", ["0 1 ", "control tumour ", "1 2 ", "2 1 "])
def test_gct_with_cls(codes):
    data = read(gct(), samples=write("m.cls", f"6 2 1 | # control tumour | {codes * 3}"))
    assert_holds(data, X, SHEET)
    assert data.annotation.tolist() == ["1", "2", "3", "4"]


def test_gct_and_cls_must_keep_their_promises():
    assert "programs differ" in refusal(gct(), samples=write("m.cls", "6 2 1 | # a b | 1 0 1 0 1 0"))
    assert "m.cls, line 1" in refusal(gct(), samples=write("m.cls", "4 2 1 | # a b | 0 1 0 1"))
    write("m.gct", "\n".join(Path("m.gct").read_text().splitlines()[:-2]))
    assert "m.gct, line 2: promises 4 rows" in refusal("m.gct")


def test_gct_with_sample_fields():
    lines = ["#1.3", "1 2 1 1", "id symbol S1 S2", "state na a b", "p1 TP53 1.5 2.5"]
    data = read(write("m.gct", "\n".join(lines).replace(" ", "\t")), label="state")
    assert (data.X["p1"].tolist(), data.y.tolist(), data.annotation.tolist()) == (
        [1.5, 2.5],
        ["a", "b"],
        ["TP53"],
    )


def test_arff():
    head = (
        "% note | @RELATION r | @ATTRIBUTE\t'a b' REAL | @attribute c {1,2} | @attribute y {no,yes} | @data"
    )
    data = read(write("m.arff", f"{head} | 0.5,2,no | ?,1,yes"))
    np.testing.assert_array_equal(data.X["a b"], [0.5, np.nan])
    assert (data.X["c"].tolist(), data.y.tolist()) == (["2", "1"], ["no", "yes"])
    assert "line 9" in refusal(write("m.arff", f"{head} | 0.5,2,no |  | x,1,yes"))


@pytest.mark.parametrize("turned", [False, True])
def test_workbooks(turned):
    with pd.ExcelWriter("b.xlsx") as book:
        pd.DataFrame(["Read me"]).to_excel(book, sheet_name="About", index=False, header=False)
        (X.T if turned else X).to_excel(book, sheet_name="Values", startrow=3, startcol=1)
        book.sheets["Values"].write(0, 0, "A title")
        SHEET[::-1].to_excel(book, sheet_name="Samples")
    assert_holds(read("b.xlsx", sheet="Values", samples_sheet="Samples"), X, SHEET)
    assert "'Values', 'Samples'" in refusal("b.xlsx")
    assert "Did you mean 'Values'" in refusal("b.xlsx", sheet="value")


def test_numbers_as_ids_in_a_workbook_match_those_in_text():
    pd.DataFrame({"id": [101, 205], "class": [1, 0]}).to_excel("s.xlsx", index=False)
    assert read(write("m.csv", "gene,205,101 | g,1,2"), samples="s.xlsx").y.tolist() == ["0", "1"]


def test_parquet():
    X.join(SHEET).to_parquet("t.parquet")
    assert_holds(read("t.parquet"), X, SHEET)
    X.T.to_parquet("m.parquet")
    SHEET.astype("category").to_parquet("s.parquet")
    assert_holds(read("m.parquet", samples="s.parquet"), X, SHEET)


@pytest.mark.parametrize("turned", [False, True])
def test_matlab(turned):
    variables = {"X": X.to_numpy().T if turned else X.to_numpy(), "Y": SHEET["class"].to_numpy(object)}
    scipy.io.savemat("m.mat", variables | {"genes": X.columns.to_numpy(object)})
    data = read("m.mat", label="Y", feature_names="genes")
    assert data.X.to_numpy().tolist() == X.to_numpy().tolist()
    assert (list(data.X), data.y.tolist()) == (list(X), SHEET["class"].tolist())
    assert "Y: 'control' (3)" in refusal("m.mat", label="y2", feature_names="genes")


def test_matlab_doubts_are_not_guessed():
    scipy.io.savemat("m.mat", {"X": np.tri(4), "Y": [1, 2, 1, 2]})
    assert "`samples_in`" in refusal("m.mat")
    assert read("m.mat", samples_in="columns").X.to_numpy().tolist() == np.tri(4).T.tolist()
    scipy.io.savemat("m.mat", {"X": X.to_numpy(), "Z": X.to_numpy(), "Y": [1, 2] * 3})
    assert "`matrix`" in refusal("m.mat")
    assert read("m.mat", matrix="Z").X.shape == X.shape


def test_r_data_frames():
    frame = X.join(SHEET.astype(object).astype("category")).rename_axis(None)
    frame.index, frame.columns = frame.index.astype(object), frame.columns.astype(object)
    rdata.write_rds("t.rds", frame)
    rdata.write_rda("t.RData", {"frame": frame})
    assert_holds(read("t.rds"), X, SHEET)
    assert_holds(read("t.RData"), X, SHEET)


def save_binary(name):
    table = X.assign(**{"class": [0, 1] * 3})
    savers = {
        "m.xlsx": table.to_excel,
        "m.parquet": table.to_parquet,
        "m.mat": lambda path: scipy.io.savemat(
            path, {"X": X.to_numpy(), "Y": [0, 1] * 3}, do_compression=True
        ),
        "m.rda": lambda path: rdata.write_rda(path, {"X": X.to_numpy(), "Y": np.array([0, 1] * 3)}),
    }
    savers[name](name)
    assert read(name).X.shape == X.shape
    return Path(name)


@pytest.mark.parametrize("name", ["m.xlsx", "m.parquet", "m.mat", "m.rda"])
def test_a_binary_file_cut_in_half_is_refused(name):
    path = save_binary(name)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert refusal(name).startswith(name)


@pytest.mark.parametrize("name", ["m.xlsx", "m.parquet", "m.mat", "m.rda"])
def test_every_format_has_the_limit_on_cells(name, monkeypatch):
    save_binary(name)
    monkeypatch.setattr(limits, "MAX_CELLS", 20)
    assert "over the limit" in refusal(name)


def test_small_files_that_swell_are_refused(monkeypatch):
    with pd.ExcelWriter("far.xlsx") as book:
        X.to_excel(book, sheet_name="Values")
        book.sheets["Values"].write("XFD1048576", 1)
    assert "XFD1048576): over the limit" in refusal("far.xlsx")
    scipy.io.savemat("m.mat", {"study": {"X": np.zeros((500, 500))}}, do_compression=True)
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    assert "over the limit" in refusal("m.mat")


@pytest.mark.parametrize("turned", [False, True])
def test_a_matlab_matrix_is_joined_to_a_sheet_by_its_own_ids(turned):
    ids = ["S3", "S1", "S2", "S6", "S5", "S4"]
    values = X.to_numpy().T if turned else X.to_numpy()
    scipy.io.savemat(
        "m.mat", {"X": values, "ids": np.array(ids, object), "genes": X.columns.to_numpy(object)}
    )
    sheet = SHEET.set_axis(ids)
    sheet.sort_index().to_csv("s.csv")
    assert_holds(read("m.mat", samples="s.csv"), X.set_axis(ids), sheet)


def test_r_integer_gaps_are_missing():
    counts = np.ma.masked_equal(np.arange(12, dtype=np.int32).reshape(4, 3), 4)
    rdata.write_rda("m.rda", {"X": counts, "Y": np.array([0, 1, 0, 1])})
    np.testing.assert_array_equal(read("m.rda").X, counts.astype(float).filled(np.nan))


def test_a_named_r_vector_in_another_order_is_refused():
    def save(order):
        written = rdata.conversion.convert_python_to_r_data(
            {"X": X.to_numpy(), "Y": np.array(["a", "b"] * 3), "names": np.array(order)}, file_type="rda"
        )
        # rdata writes no named vectors, so the last variable becomes the attribute of the one before it.
        labels = written.object.value[1]
        vector, names = labels.value
        labels.value = (vector, names.value[1])
        vector.attributes, vector.info.attributes = names, True
        rdata.unparser.unparse_file("m.rda", written, file_type="rda")

    save([f"S{number}" for number in range(1, 7)])
    assert read("m.rda").y["S1"] == "a"
    save([f"S{number}" for number in range(6, 0, -1)])
    assert "y[colnames(x)]" in refusal("m.rda")


def test_a_series_without_values_is_a_sheet_though_its_text_is_odd():
    fields = [("!Sample_title", X.index), ("!Sample_characteristics_ch1", "class: " + SHEET["class"])]
    ids = "\t".join(f"GSM{number}" for number in range(6))
    path = Path(series_matrix([*fields, ("!Sample_description", ["5 µg\rRNA"] * 6)], f"ID_REF\t{ids}\n"))
    path.write_bytes(path.read_bytes().decode().encode("latin-1"))
    X.T.to_csv("m.csv")
    assert_holds(data := read("m.csv", samples=str(path)), X, SHEET)
    assert set(data.samples["description"]) == {"5 µg RNA"}


def test_a_geo_dataset_with_its_platform():
    subsets = [
        f"^SUBSET = GDS1_{name} | !subset_description = {name} | !subset_sample_id = {ids} | !subset_type = state"
        for name, ids in (("ill", "GSM2"), ("well", "GSM3,GSM1"))
    ]
    table = "ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGSM3 | 1_at\tA\t1.5\t2\tnull | 2_at\tB\t4\t5\t6.5"
    write(
        "GDS1.soft",
        " | ".join(["^DATASET = GDS1", *subsets, "!dataset_table_begin", table, "!dataset_table_end"]),
    )
    table = 'ID\tTitle\tGene Symbol\tGO | 2_at\t5" end\tB /// C | 1_at\t\tA\tx'
    write(
        "GPL1.txt", f"^PLATFORM = GPL1 | #ID = probe | !platform_table_begin | {table} | !platform_table_end"
    )
    data = read("GDS1.soft", label="state", annotation="GPL1.txt")
    np.testing.assert_array_equal(data.X, [[1.5, 4], [2, 5], [np.nan, 6.5]])
    assert data.y.tolist() == ["well", "ill", "well"] and data.annotation.tolist() == ["A", "B /// C"]
    assert "under `annotation`" in refusal("GPL1.txt")


def test_h5ad():
    anndata = pytest.importorskip("anndata")
    samples = pd.DataFrame({"class": SHEET["class"].to_numpy(object)}, X.index.astype(object))
    features = pd.DataFrame({"gene_symbols": list("ABCD")}, X.columns.astype(object))
    layers = {"counts": scipy.sparse.csr_matrix(X.round().to_numpy())}
    anndata.AnnData(X.to_numpy(), samples, features, layers=layers).write_h5ad("m.h5ad")
    assert_holds(data := read("m.h5ad"), X, SHEET)
    assert data.annotation.tolist() == list("ABCD")
    assert_holds(read("m.h5ad", matrix="counts"), X.round(), SHEET)


@pytest.mark.parametrize(
    ("name", "keys", "shape", "counts"),
    [
        ("crcTCGAsubset_ExpressionSet.rda", {"label": "msi"}, (91, 16_863), [13, 17, 61]),
        ("HAIDER_SummarizedExperiment.rds", {"label": "grade"}, (28, 17_803), [10, 18]),
        ("GDS507.soft.gz", {"label": "disease state"}, (17, 22_645), [8, 9]),
    ],
)
def test_real_containers(real_cohorts, name, keys, shape, counts):
    data = read(str(real_cohorts / "formats" / name), **keys)
    assert data.X.shape == shape and sorted(data.y.value_counts()) == counts and data.features.shape[1]


def test_an_r_workspace_with_a_function_and_labels_beside_a_frame():
    frame = X.rename_axis(None).set_axis(X.index.astype(object)).set_axis(X.columns.astype(object), axis=1)
    variables = {"f": np.array([1.0]), "frame": frame, "y": SHEET["class"].to_numpy(str)}
    written = rdata.conversion.convert_python_to_r_data(variables, file_type="rda")
    rdata.unparser.unparse_file("m.rda", written, file_type="rda", compression=None)
    # rdata writes no functions. This is R's form of `function() NULL` in place of the number.
    number, function = (struct.pack(*form) for form in ((">iid", 14, 1, 1), (">4i", 1027, 253, 254, 254)))
    content = Path("m.rda").read_bytes()
    assert number in content
    Path("m.rda").write_bytes(content.replace(number, function))
    assert_holds(read("m.rda", label="y"), X, SHEET)


def test_a_named_index_and_a_filtered_frame_in_parquet():
    X.join(SHEET).rename_axis("donor").to_parquet("t.parquet")
    assert_holds(read("t.parquet", id="donor"), X, SHEET)
    X.T.rename_axis("gene").reset_index().iloc[[0, 1, 3]].to_parquet("m.parquet")
    SHEET.to_csv("s.csv")
    assert_holds(read("m.parquet", samples="s.csv"), X.drop(columns="g2"), SHEET)


def test_arff_types_with_a_range():
    head = "@relation r | @attribute a integer [1,10] | @attribute b real [0.0, 1.5] | @attribute y {n,p} | @data"
    assert read(write("m.arff", f"{head} | 3,0.5,n | 7.5,1,p")).X.to_numpy().tolist() == [[3, 0.5], [7.5, 1]]
