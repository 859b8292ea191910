"""The reader of NIST's ACVP files, with Sage in the core's place."""

import hashlib
import json
from functools import partial

import pytest
from click.testing import CliRunner

from coxrower.cli.checking import check
from coxrower.curves import load_curve
from coxrower.errors import InputError
from coxrower_reference.expected import expected
from coxrower_reference.job_fields import make_job
from coxrower_reference.vectors.checking import check_vectors
from coxrower_reference.vectors.files import read_vectors


def computed(curve, op, **fields):
    result = expected(load_curve(curve), make_job(op, **fields))
    return {name: value.removeprefix("0x").upper() for name, value in result.items()}


def signature(digest, **nonce):
    made = computed("P-256", "ecdsa_sign", d=0x17, digest=digest, **nonce or {"k": 5})
    return {"r": made["r"], "s": made["s"]}


def point(curve, d, x, y):
    made = computed(curve, "keygen", d=d)
    return {x: made["x"], y: made["y"]}


KEY = {"curve": "P-256", **point("P-256", 0x17, "qx", "qy")}
DIGEST, SHAKEN = hashlib.new("sha512_256", b"\xab").digest(), hashlib.shake_128(b"\xab").digest(32)
SIGNED = KEY | {"hashAlg": "SHA2-512/256", "message": "AB", **signature(DIGEST)}
SECRET = "11" * 32
EDDSA = {"curve": "ED-25519", "q": computed("ed25519", "eddsa_keygen", secret=SECRET)["public"]}
TEXT = {"message": "AB", "context": "CD"}
ED_SIGNED = EDDSA | TEXT | {"preHash": True}
ED_SIGNED["signature"] = computed("ed25519", "eddsa_sign", secret=SECRET, prehash=True, **TEXT)[
    "signature"
]
# K-163 has the cofactor 2, so the keys 3 and 5 share 30 times the generator.
Z = computed("K-163", "keygen", d=30)["x"].zfill(42)
CDH = {"curve": "K-163", "privateIut": "03", **point("K-163", 5, "publicServerX", "publicServerY")}
ONE_PASS = {"domainParameterGenerationMode": "K-163", "scheme": "onePassDh", "kasRole": "responder"}
ONE_PASS |= point("K-163", 5, "ephemeralPublicServerX", "ephemeralPublicServerY")
ONE_PASS |= {"staticPrivateIut": "03"}
HASHED_Z = {"hashFunctionZ": "SHA2-256", "hashZ": hashlib.sha256(bytes.fromhex(Z)).hexdigest()}
BASE = "09" + "00" * 31
XDH = {"curve": "Curve25519"}
X_PUBLIC = computed("curve25519", "xdh", k=SECRET, u=BASE)["shared"]
YES, NO, OTHER = {"testPassed": True}, {"testPassed": False}, {"message": "AC"}


def vector_set(name, *tests, **group):
    algorithm, _, mode = name.partition(" ")
    numbered = [{"tcId": number} | test for number, test in enumerate(tests, 1)]
    groups = [{"tgId": 1, "testType": "AFT", "tests": numbered} | group]
    return {"vsId": 7, "algorithm": algorithm, "testGroups": groups} | (
        {"mode": mode} if mode else {}
    )


@pytest.fixture
def save(tmp_path):
    def save(document, name="vectors.json"):
        (tmp_path / name).write_text(json.dumps(document))
        return tmp_path / name

    return save


def outcome(*paths):
    """The operation, how many cases passed, and which failed."""
    [vectors] = read_vectors(*paths).sets
    report = check_vectors(vectors, partial(map, partial(expected, vectors.curve)))
    return vectors.op, report.passed, [failure.tc_id for failure in report.failed]


@pytest.mark.parametrize(
    ("name", "op", "right", "change"),
    [
        ("ECDSA keyGen", "keygen", KEY | {"d": "0017"}, {"d": "11"}),
        ("ECDSA keyVer", "check_key", KEY | YES, NO),
        ("ECDSA keyVer", "check_key", KEY | NO | {"qx": "01" + KEY["qx"].zfill(64)}, YES),
        ("ECDSA sigVer", "ecdsa_verify", SIGNED | YES, OTHER),
        ("ECDSA sigVer", "ecdsa_verify", SIGNED | NO | OTHER, {"message": "AB"}),
        ("ECDSA sigGen", "ecdsa_verify", SIGNED | {"d": "17", "k": ""}, OTHER),
        ("ECDSA sigGen", "ecdsa_sign", SIGNED | {"d": "17", "k": "05"}, {"k": "06"}),
        (
            *("ECDSA sigGen", "ecdsa_verify"),
            SIGNED | {"componentTest": True, "message": DIGEST.hex()},
            {"componentTest": False},
        ),
        *(
            ("ECDSA sigVer", "ecdsa_verify", SIGNED | YES | shake | signature(digest), NO)
            for shake in [{"hashAlg": "SHAKE-128"}]
            for digest in (SHAKEN, SHAKEN[:16])
        ),
        (
            *("DetECDSA sigGen", "ecdsa_sign"),
            SIGNED | {"d": "17"} | signature(DIGEST, hash="sha512_256"),
            signature(DIGEST),
        ),
        ("EDDSA keyGen", "eddsa_keygen", EDDSA | {"d": SECRET}, {"d": "12" * 32}),
        ("EDDSA sigGen", "eddsa_sign", ED_SIGNED | {"d": SECRET}, {"context": ""}),
        ("EDDSA sigGen", "eddsa_verify", ED_SIGNED, OTHER),
        ("EDDSA sigVer", "eddsa_verify", ED_SIGNED | YES, {"preHash": False}),
        ("KAS-ECC CDH-Component", "ecdh", CDH | {"z": Z}, {"privateIut": "06"}),
        ("KAS-ECC-SSC", "ecdh", ONE_PASS | {"z": Z}, {"z": "01"}),
        ("KAS-ECC-SSC", "ecdh", ONE_PASS | HASHED_Z, {"hashZ": Z}),
        ("KAS-ECC-SSC", "ecdh", ONE_PASS | NO | {"testType": "VAL", "z": "01"}, {"z": Z}),
        (
            "XECDH keyGen",
            "xdh",
            XDH | {"privateKey": SECRET, "publicKey": X_PUBLIC},
            {"publicKey": BASE},
        ),
        (
            "XECDH SSC",
            "xdh",
            XDH | {"privateIut": SECRET, "publicServer": BASE, "z": X_PUBLIC},
            {"z": BASE},
        ),
    ],
)
def test_a_right_case_passes_and_a_wrong_one_fails(save, name, op, right, change):
    assert outcome(save(vector_set(name, right, right | change))) == (op, 1, [2])


PROMPT = vector_set("ECDSA sigVer", SIGNED, SIGNED | OTHER)
ANSWERS = {"vsId": 7, "testGroups": [{"tgId": 1, "tests": [{"tcId": 2} | NO, {"tcId": 1} | YES]}]}


def test_a_prompt_takes_its_answers_from_a_second_file(save):
    wrapped = [
        save([{"acvVersion": "1.0"}, each], name) for each, name in ((PROMPT, "a"), (ANSWERS, "b"))
    ]
    assert outcome(*wrapped) == ("ecdsa_verify", 2, [])
    save(ANSWERS, "expectedResults.json")
    assert outcome(save(PROMPT, "prompt.json")) == ("ecdsa_verify", 2, [])


def test_the_command_runs_both_files_on_the_core(save):
    done = CliRunner().invoke(check, [str(save(PROMPT)), str(save(ANSWERS, "answers.json"))])
    assert (done.exit_code, done.stdout) == (0, "vectors.json: 2 passed, 0 failed, 0 left out\n")


def test_what_cannot_run_is_counted(save):
    sets = [
        vector_set("ECDSA sigVer", *(SIGNED | YES | each for each in ({}, {"curve": "B-163"}))),
        vector_set("ECDSA sigVer", SIGNED | YES, conformance="SP800-106"),
        vector_set("EDDSA keyVer", EDDSA | YES),
        vector_set("KAS-ECC-SSC", ONE_PASS | {"z": Z, "scheme": "fullMqv"}),
        vector_set("XECDH SSC", XDH | {"publicServer": BASE, "z": BASE}),
    ]
    file = read_vectors(save(sets))
    assert (len(file.sets), list(file.unsupported.values())) == (1, [1] * 5)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([PROMPT], r"tcId 1: it has no answer \(testPassed\)"),
        ([vector_set("ECDSA sigVer", SIGNED | YES, SIGNED)], "tcId 2: it has no answer"),
        ([vector_set("ECDSA sigGen", {"curve": "P-256", "message": "AB"})], "no answer"),
        ([vector_set("KAS-ECC-SSC", ONE_PASS | {"z": Z}, testType="VAL")], "no answer"),
        ([ANSWERS], "give their prompt first"),
        ([PROMPT, ANSWERS | {"vsId": 8}], "the answers have no vsId 7, tgId 1, tcId 1"),
        ([PROMPT, ANSWERS | {"mode": "keyVer"}], "for another mode"),
        ([PROMPT, {"testGroups": []}], "two files must be an ACVP prompt and its answers"),
        ([[{"acvVersion": "1.0"}]], "no test cases"),
        ([vector_set("RSA sigVer", YES)], "none of its cases can run: .*'RSA sigVer'"),
        ([vector_set("ECDSA keyVer", KEY | {"testPassed": "false"})], "must be true or false"),
        ([vector_set("ECDSA keyVer", KEY | NO | {"qx": 17})], "Qx must be a string of hex"),
        ([{"vsId": 1, "testGroups": [3]}], "field 'tests' is missing"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_proves_nothing_is_refused(save, documents, cause):
    with pytest.raises(InputError, match=cause):
        read_vectors(*(save(each, f"{index}.json") for index, each in enumerate(documents)))
