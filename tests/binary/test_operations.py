"""Binary curves on the simulated core: against Sage, OpenSSL and Wycheproof, and in cycles."""

from functools import partial
from itertools import product
from random import Random

import pytest
from binary.toys import NORMAL, POLYNOMIAL, build_of, toy
from operations.checks import assert_edges_like_sage, assert_like_sage, outputs, some_jobs
from operations.openssl_peer import OpensslKey

from coxrower import Core, generate
from coxrower.curves import BinaryCurve, NormalBasis, PolynomialBasis, catalogue
from coxrower.host.jobs import read_job
from coxrower_basegen.validate.model import check_run
from coxrower_reference.job_fields import make_job
from coxrower_reference.operations.add import add_job
from coxrower_reference.operations.mul import mul_job
from coxrower_reference.sample_points import coordinates, random_public_key, sec1
from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors
from coxrower_reference.weierstrass import sage_curve

OPS = ("mul", "add", "keygen", "ecdh", "check_key")
TOYS = [(POLYNOMIAL, 8, 9, 2), (POLYNOMIAL, 0, 1, 1), (NORMAL, 31, 31, 2)]


def in_full(*values):
    return pytest.param(*values, marks=pytest.mark.full)


NAMES = [
    entry.name if entry.name.endswith("163") else in_full(entry.name)
    for entry in catalogue()
    if entry.form == "binary"
]


def finite_points(curve):
    return [coordinates(point) for point in sage_curve(curve).points() if not point.is_zero()]


def every_multiple(curve):
    return [mul_job(*pair) for pair in product(range(2**curve.scalar_bits), finite_points(curve))]


@pytest.fixture(params=TOYS, ids=lambda each: "-".join(map(str, (each[0].degree, *each[1:]))))
def toy_core(request):
    with Core(build_of(toy(*request.param))) as core:
        yield core


def test_every_point_and_scalar(toy_core):
    assert any(x == 0 for x, _ in finite_points(toy_core.curve))
    assert_like_sage(toy_core, every_multiple(toy_core.curve))


def test_every_sum(toy_core):
    pairs = product(sage_curve(toy_core.curve).points(), repeat=2)
    assert_like_sage(toy_core, [add_job(*pair) for pair in pairs])


def test_every_key_and_pair_of_coordinates(toy_core):
    curve, values = toy_core.curve, range(toy_core.curve.field_size + 1)
    publics = [bytes([prefix, x]) for prefix, x in product((2, 3), values)]
    jobs = [mul_job(3, pair) for pair in product(values, repeat=2)]
    jobs += [make_job("check_key", public=public) for public in publics]
    jobs += [make_job("keygen", d=d, random=bytes([d])) for d in range(curve.order + 1)]
    jobs += [make_job("ecdh", d=3, public=public, random=public) for public in publics]
    assert_like_sage(toy_core, jobs)


@pytest.mark.full
@pytest.mark.parametrize("field", [POLYNOMIAL, NORMAL], ids=str)
def test_every_curve_over_a_field(field):
    """Up to isomorphism, a is 0 or has the trace 1."""
    for a, b in product((0, field.of_trace_one), range(1, 1 << field.degree)):
        with Core(build_of(curve := BinaryCurve(field, a, b), ops="mul")) as core:
            assert_like_sage(core, every_multiple(curve))


@pytest.mark.parametrize("name", ["B-163", in_full("K-283"), in_full("c2onb191v5")])
def test_edge_cases(core_for, name):
    core = core_for(name)
    assert core.ops == OPS
    assert_edges_like_sage(core, OPS, count=2)


@pytest.mark.parametrize("name", NAMES)
def test_the_catalogue_agrees_with_sage_and_the_model(core_for, name):
    core = core_for(name)
    jobs = [job for op in OPS for job in some_jobs(core.curve, op, 1)]
    assert_like_sage(core, jobs)
    request = read_job(core.build, jobs[0])
    [(_, reply)] = core.converse(request)
    run, words = check_run(core.build, request.entry, request.inputs), core.build.operand_words
    assert reply.cycles == run.cycles
    assert reply.outputs[0] == sum(run.results[word] << 32 * word for word in range(words))


@pytest.mark.parametrize("name", [name for name in NAMES if "onb" not in str(name)])
def test_openssl_agrees(core_for, name, tmp_path):
    core, rng = core_for(name), Random(name)
    d, peer = rng.randrange(1, core.curve.order), coordinates(random_public_key(core.curve, rng))
    key = OpensslKey(name, d, tmp_path)
    assert outputs(core, "keygen", d=d) == key.public_point()
    for public in (sec1(core.curve, peer, is_compressed) for is_compressed in (False, True)):
        assert outputs(core, "ecdh", d=d, public=public) == {"shared": key.shared_secret(public)}
        checked = outputs(core, "check_key", public=public)
        assert key.shared_secret(sec1(core.curve, [int(checked[c], 16) for c in "xy"]))


@pytest.mark.parametrize("sample", [pytest.param(15, marks=pytest.mark.extended), in_full(None)])
def test_wycheproof(core_for, test_data, sample):
    [file] = read_vectors(test_data / "vectors/wycheproof/binary/ecdh_sect283k1_test.json").sets
    report = check_vectors(file, partial(map, core_for("K-283").run), sample)
    assert report.ok, "\n".join(map(str, report.failed[:5]))


@pytest.mark.full
@pytest.mark.parametrize("curve", [TOYS[0], TOYS[2], "B-163", "c2onb191v4"], ids=str)
def test_bluesim_agrees_with_sage_and_verilator(needs_bsc, curve):
    build = generate(curve) if isinstance(curve, str) else build_of(toy(*curve))
    jobs = [job for op in OPS for job in some_jobs(build.curve, op, 2)]
    with Core(build, "bluesim") as bluesim, Core(build) as verilator:
        assert_like_sage(bluesim, jobs)
        assert bluesim.measure_cycles() == verilator.measure_cycles()


@pytest.mark.parametrize(
    ("name", "harbs"),
    [
        ("B-163", 2_480),
        pytest.param("B-233", 3_533, marks=pytest.mark.extended),
        in_full("B-571", 8_612),
    ],
)
def test_no_more_cycles_than_harbs_formula(core_for, name, harbs):
    core = core_for(name)
    assert core.mul((1 << core.curve.bits) - 1).cycles <= harbs


@pytest.mark.extended
def test_fewer_cycles_than_ernsts_on_the_shipped_core(core_for):
    core = core_for("c2onb191v4")
    assert_like_sage(core, some_jobs(core.curve, "mul", 1))
    assert core.mul((1 << 191) - 1).cycles < 83_500


@pytest.mark.full
@pytest.mark.parametrize(("bits", "radix", "ernsts"), [(155, 7, 47_700), (270, 3, 232_900)])
def test_fewer_cycles_than_ernsts(needs_bsc, bits, radix, ernsts):
    curve = BinaryCurve(NormalBasis(bits), 0, 7)
    with Core(generate(curve, radix=radix)) as core:
        assert_like_sage(core, some_jobs(curve, "mul", 2))
        assert core.measure_cycles()["mul"] < ernsts


@pytest.mark.full
@pytest.mark.parametrize(
    ("field", "radix"),
    [
        *((NormalBasis(18), radix) for radix in (1, 18)),  # Ernst's size for validation
        (NormalBasis(10), 3),  # of type I
        (NormalBasis(270), 1),  # a product outlasts one instruction
        (NormalBasis(2), None),
        (PolynomialBasis((2, 1, 0)), None),
        (PolynomialBasis((32, 7, 3, 2, 0)), None),  # whole words
        (PolynomialBasis((127, 126, 0)), None),  # the slowest remainder
    ],
    ids=str,
)
def test_any_field_and_radix(needs_bsc, field, radix):
    curve = BinaryCurve(field, 2, 3)
    with Core(generate(curve, radix=radix)) as core:
        assert_like_sage(core, some_jobs(curve, "mul", 3) + some_jobs(curve, "add", 3))
