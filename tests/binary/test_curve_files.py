"""Binary curves from our own files, std-curves, ecgen, CSV and OpenSSL."""

import json
import shutil
from dataclasses import replace

import pytest
from operations.openssl_peer import openssl

from coxrower import InputError, load_curve
from coxrower.curves import BinaryCurve, NormalBasis, PolynomialBasis, catalogue

NIST = [f"{kind}-{bits}" for bits in (163, 233, 283, 409, 571) for kind in "KB"]
TOY = BinaryCurve(PolynomialBasis([4, 1, 0]), 8, 9, "toy", 8, 1, 11, 2)
GROUP = "a = 8\nb = 9\ngx = 8\ngy = 1\norder = 11\n"


@pytest.fixture
def loaded(tmp_path):
    def load(content):
        (tmp_path / "toy").write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_curve(tmp_path / "toy")

    return load


@pytest.mark.parametrize(
    "field",
    [
        "poly = [4, 1, 0]",
        "POLY = [0, 1, 4]",
        'poly = "4, 1, 0"',
        'poly = [4, 1, 0]\ndegree = 4\nbasis = "Polynomial"',
    ],
)
def test_our_own_file(loaded, field):
    assert loaded(f"{field}\n{GROUP}") == TOY


def test_a_normal_basis(loaded):
    assert loaded('{"degree": 5, "basis": "normal", "a": 31, "b": 9}').field == NormalBasis(5)


def test_csv_and_ecgen(loaded):
    assert loaded("4,1,0,0,0x8,9,8,1,b,2\n") == TOY
    assert loaded("m;e1;e2;e3;b;a;x;y;n\n4;1;0;0;9;0x8;8;1;b\n") == TOY
    field = {"m": "0x4", "e1": "0x1", "e2": "0", "e3": "0"}
    subgroup = {"x": "0x8", "y": "0x1", "order": "0xb", "cofactor": "0x2"}
    record = {"field": field, "a": "0x8", "b": "0x9", "order": "0x16", "subgroups": [subgroup]}
    assert loaded(json.dumps([record])) == TOY


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("poly = [4, 2, 0]\na = 0\nb = 1", r"x\^4 \+ x\^2 \+ 1 is reducible"),
        ("poly = [4, 1, 0]\na = 1\nb = 0", "singular: b = 0"),
        ('degree = 163\nbasis = "normal"\na = 0\nb = 1', "no optimal normal basis.* 158 and 162"),
        ("poly = [4, 1]\na = 0\nb = 1", "trinomial or a pentanomial"),
        ("poly = [4, 1, 1, 1, 0]\na = 0\nb = 1", "each once"),
        ("poly = 19\na = 0\nb = 1", "exponents"),
        ("poly = [607, 105, 0]\na = 0\nb = 1", "from 2 to 571, not 607"),
        ("poly = [4, 1, 0]\ndegree = 5\na = 0\nb = 1", "degree is 5, but poly"),
        ("degree = 5\na = 0\nb = 1", "'poly' is missing"),
        ('basis = "normal"\na = 0\nb = 1', "'degree' is missing"),
        ('degree = 5\nbasis = "dual"\na = 0\nb = 1', "basis must be"),
        ("p = 17\npoly = [4, 1, 0]\na = 0\nb = 1", "not both"),
        ("p = 16\na = 0\nb = 1", "takes poly"),
        ("poly = [4, 1, 0]\na = 16\nb = 1", "a must be a string of at most 4 bits"),
        ("poly = [4, 1, 0]\na = -1\nb = 1", "a must be a string of at most 4 bits"),
        ("poly = [4, 1, 0]\n" + GROUP.replace("gy = 1", "gy = 2"), "not on the curve"),
        ("poly = [4, 1, 0]\n" + GROUP.replace("11", "13"), "wrong order"),
        ("poly = [4, 1, 0]\n" + GROUP + "cofactor = 1", "wrong cofactor"),
    ],
)
def test_a_bad_file_names_its_cause(loaded, text, cause):
    with pytest.raises(InputError, match=cause):
        loaded(text)


def test_an_order_without_a_generator_is_tried_on_points():
    bare = replace(load_curve("B-163"), gx=None, gy=None)
    with pytest.raises(InputError, match="wrong order"):
        replace(bare, order=bare.order + 2)


def test_the_catalogue_has_nists_curves_under_their_sec_names():
    assert [entry.name for entry in catalogue() if entry.form == "binary"][:10] == NIST
    assert load_curve("sect163r2") == load_curve("B-163")
    assert load_curve("sect571k1") == load_curve("K-571")


@pytest.mark.parametrize("name", NIST)
def test_the_catalogue_equals_std_curves(test_data, name):
    assert load_curve(f"{test_data}/curves/nist.json:{name}") == load_curve(name)


def test_a_compressed_generator_is_taken_only_if_it_has_the_order(test_data, caplog):
    file = test_data / "curves/normal-basis/x962.json"
    assert load_curve(f"{file}:c2onb191v4") == load_curve("c2onb191v4")
    assert not caplog.text
    assert load_curve(f"{file}:c2onb239v5").generator is None
    assert "its compressed generator is left out" in caplog.text


@pytest.mark.skipif(not shutil.which("openssl"), reason="the openssl command is not installed")
@pytest.mark.parametrize("form", ["uncompressed", "compressed", "hybrid"])
def test_openssls_parameters(loaded, form):
    def written(name, *options):
        return loaded(openssl("ecparam", "-name", name, "-conv_form", form, *options).stdout)

    for name in ("sect163r2", "sect233k1"):
        assert written(name) == written(name, "-param_enc", "explicit") == load_curve(name)
    assert written("c2pnb176v1", "-param_enc", "explicit").field.exponents == (176, 43, 2, 1, 0)
    with pytest.raises(InputError, match="-param_enc explicit"):
        written("sect113r1")
