"""The published Wycheproof files on the simulated core."""

from functools import partial

import pytest

from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors

# Long curves get smaller samples, since each of their jobs takes several times as long.
SAMPLE_SIZES = {
    "ecdh_brainpoolP256r1_test.json": 20,
    "ecdh_secp256r1_ecpoint_test.json": 12,
    "ecdh_secp384r1_ecpoint_test.json": 5,
    "ecdh_secp521r1_ecpoint_test.json": 4,
    "ecdsa_brainpoolP256r1_sha256_p1363_test.json": 10,
    "ecdsa_secp256r1_sha256_p1363_test.json": 17,
    "ecdsa_secp521r1_sha512_p1363_test.json": 3,
    "x25519_test.json": 20,
    "edwards/ed25519_test.json": 12,
    "edwards/ed448_test.json": 3,
}

# Each further curve would cost the short suite another search for turbo's schedules.
TURBO_SAMPLES = ("ecdh_secp256r1", "ecdsa_secp256r1", "x25519")
LONG_CURVES = "secp384r1", "secp521r1", "ed448"


def cases():
    for name, size in SAMPLE_SIZES.items():
        is_long = any(curve in name for curve in LONG_CURVES)
        yield pytest.param(name, "fast", size, marks=[pytest.mark.extended] * is_long)
        if name.startswith(TURBO_SAMPLES):
            yield pytest.param(name, "turbo", size // 2)
        for design in ("fast", "turbo"):
            yield pytest.param(name, design, None, marks=pytest.mark.full)


@pytest.mark.parametrize(("name", "design", "sample"), list(cases()))
def test_vector_file(core_for, test_data, name, design, sample):
    [file] = read_vectors(test_data / "vectors" / "wycheproof" / name).sets
    report = check_vectors(file, partial(map, core_for(file.curve.name, design).run), sample)
    assert report.ok, "\n".join(map(str, report.failed[:5]))
    # Only this file wraps its keys in ASN.1.
    assert not report.left_out or name == "ecdh_brainpoolP256r1_test.json"
