import pytest
from driver.builds import TOY, build_for
from driver.psa.api import Psa
from driver.psa.device import Device, load_afresh
from driver.psa.libraries import libraries
from vault.keyed import device_build

from coxrower.export.c_driver import driver_files
from coxrower.export.folder import write_folder


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("psa")
    write_folder(folder, driver_files(build_for(TOY)))
    return folder / "driver"


@pytest.fixture(scope="session")
def built(exported, compile_c):
    return libraries(exported)


@pytest.fixture(scope="session")
def load(built, library):
    return lambda name: load_afresh(built / f"{name}.so", library)


@pytest.fixture(scope="session")
def shared_software(load):
    return Psa(load("software"))


@pytest.fixture
def software(shared_software):
    """Without the keys of earlier tests, as it holds only 32."""
    shared_software.restart()
    return shared_software


@pytest.fixture
def new_device(load, library):
    """Not yet secured, nor attached."""
    made = []

    def make(build=None):
        made.append(Device.started(load("driver"), library, build or device_build()))
        return made[-1]

    yield make
    for each in made:
        each.host.reraise()
        each.host.bus.close()


@pytest.fixture(scope="session")
def shared_device(load, library):
    device = Device.started(load("driver"), library, device_build())
    device.secure()
    device.attach()
    yield device
    device.host.bus.close()


@pytest.fixture
def device(shared_device):
    shared_device.forget()
    yield shared_device
    shared_device.forget()
    shared_device.opaque.rig_generator(0, 0)
    for slot in range(shared_device.build.key_slots):  # erasing them first spares a job for each
        assert shared_device.host.call("coxrower_slot_erase", slot) == "ok"
    shared_device.opaque.restart()


@pytest.fixture(params=["transparent", "opaque"])
def psa(request, device):
    return getattr(device, request.param)
