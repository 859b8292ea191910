import re
import shutil
import subprocess
from dataclasses import replace

import pytest

from coxrower.curves import load_curve
from coxrower.errors import InputError
from coxrower_basegen.curves.standard import find_entry

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")

EXPLICIT = "-param_enc explicit"


def openssl(command, *paths):
    return subprocess.check_output(["openssl", *command.split(), *paths], stderr=subprocess.DEVNULL)


@pytest.fixture
def ecparam(tmp_path):
    def write(name, options=""):
        path = tmp_path / "parameters"
        command = ["openssl", "ecparam", "-name", name, "-out", path, *options.split()]
        if subprocess.run(command, capture_output=True).returncode:
            pytest.skip(f"this openssl cannot write {name} with {options!r}")
        return path

    return write


def test_every_curve_of_openssl_is_in_the_catalogue_or_binary(ecparam):
    listed = re.findall(r"^  (\S+?) *:\s*(.*)", openssl("ecparam -list_curves").decode(), re.M)
    assert len(listed) > 3
    for name, description in listed:
        if "binary" in description and not find_entry(name):
            with pytest.raises(InputError, match="binary curve can be given in a file"):
                load_curve(name)
        else:
            curve = load_curve(name)
            assert load_curve(ecparam(name)) == curve
            explicit = load_curve(ecparam(name, f"{EXPLICIT} -conv_form compressed"))
            assert replace(explicit, name=curve.name) == curve


@pytest.mark.parametrize("encoding", ["", EXPLICIT, f"{EXPLICIT} -conv_form hybrid -no_seed"])
@pytest.mark.parametrize("layout", ["-outform DER", "-text", "-genkey"])
def test_layout(ecparam, encoding, layout):
    assert load_curve(ecparam("prime256v1", f"{encoding} {layout}")) == load_curve("P-256")


def test_pem_pasted_on_windows(ecparam):
    path = ecparam("prime256v1", EXPLICIT)
    lines = path.read_text().splitlines()
    path.write_bytes("".join(f"  {line} \r\n" for line in lines).encode("utf-16"))
    assert load_curve(path) == load_curve("P-256")


def test_several_pem_blocks(ecparam):
    first = ecparam("prime256v1").read_text()
    path = ecparam("secp384r1")
    path.write_text(first + path.read_text())
    assert load_curve(f"{path}:secp384r1") == load_curve("P-384")
    with pytest.raises(InputError, match="2 curves"):
        load_curve(path)


def test_explicit_parameters_keep_the_name_that_release_1_gave_them(ecparam):
    curve = load_curve(ecparam("secp112r2", EXPLICIT))
    assert (curve.name, curve.bits, curve.cofactor) == ("parameters", 112, 4)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("c2tnb191v1", "", "not in the catalogue; write it with"),
        ("prime256v1", "-text -noout", "without -noout"),
    ],
)
def test_refusal(ecparam, name, options, cause):
    with pytest.raises(InputError, match=cause):
        load_curve(ecparam(name, options))


def test_unknown_named_curve(tmp_path):
    (tmp_path / "oid.der").write_bytes(bytes([6, 3, 42, 3, 4]))
    with pytest.raises(InputError, match=r"'1\.2\.3\.4' is not in the catalogue"):
        load_curve(tmp_path / "oid.der")


@pytest.mark.parametrize("encoding", ["", EXPLICIT])
@pytest.mark.parametrize("form", ["PEM", "DER"])
@pytest.mark.parametrize("command", ["ec", "ec -pubout", "pkcs8 -topk8 -nocrypt"])
def test_a_key_gives_its_curve(ecparam, command, form, encoding):
    path = ecparam("secp256k1", f"-genkey -noout {encoding}")
    path.write_bytes(openssl(f"{command} -outform {form} -in", path))
    assert load_curve(path) == load_curve("secp256k1")


@pytest.mark.parametrize("name", ["X25519", "Ed25519", "Ed448"])
def test_both_halves_of_a_key_are_one_curve(tmp_path, name):
    path = tmp_path / "key"
    path.write_bytes(openssl(f"genpkey -algorithm {name}"))
    path.write_bytes(path.read_bytes() + openssl("pkey -pubout -in", path))
    assert load_curve(path) == load_curve(name)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("pkcs8 -topk8 -passout pass:secret -in KEY", "encrypted"),
        ("pkcs8 -topk8 -passout pass:secret -outform DER -in KEY", "encrypted"),
        ("ec -aes128 -passout pass:secret -in KEY", "encrypted"),
        ("genrsa 1024", "RSA"),
        ("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024 -outform DER", "RSA"),
        ("req -new -subj /CN=x -key KEY", "found 'CERTIFICATE REQUEST'"),
    ],
)
def test_unusable_key(ecparam, command, cause):
    path = ecparam("prime256v1", "-genkey -noout")
    path.write_bytes(openssl("", *(path if word == "KEY" else word for word in command.split())))
    with pytest.raises(InputError, match=cause):
        load_curve(path)


def test_no_message_shows_a_piece_of_a_key(ecparam):
    path = ecparam("prime256v1", "-genkey -noout")
    begin, *body, end = path.read_text().splitlines()
    for lines in (body, [*body, end], [begin, *body], [begin, *body[:2], end], ["c0ffee" * 9]):
        path.write_text("\n".join(lines))
        with pytest.raises(InputError) as refusal:
            load_curve(path)
        assert not any(line[:8] in str(refusal.value) for line in (*body, "c0ffee"))


def test_damaged_pem(ecparam):
    path = ecparam("prime256v1", EXPLICIT)
    text = path.read_text()
    for damaged, cause in [(text[:100], "cut short"), (text.replace("-\n", "-\n?", 1), "base64")]:
        path.write_text(damaged)
        with pytest.raises(InputError, match=cause):
            load_curve(path)


def test_damaged_der_is_refused_or_changes_nothing(ecparam):
    path = ecparam("secp112r2", f"{EXPLICIT} -outform DER")
    der, curve = path.read_bytes(), load_curve(path)
    for index in range(len(der)):
        flipped = [der[:index] + bytes([der[index] ^ bit]) + der[index + 1 :] for bit in (1, 128)]
        for damaged in (der[:index], *flipped):
            path.write_bytes(damaged)
            try:
                assert load_curve(path) == curve
            except InputError as error:
                assert "\n" not in str(error)
