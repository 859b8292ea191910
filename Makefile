# A thin layer over the coxrower command. `make help` lists the goals.

define HELP
make [curve=C]       Generate a core, and check one multiplication against Sage
make base            Only generate, into build/C/, and print the moduli
make cosim           Edge cases and random jobs against Sage
                       [sim=bluesim|verilator] [port=DEVICE] [count=N] [seed=S]
make quartus         Write the Quartus project, and compile it if Quartus is present
                       [device=D] [clock=MHZ]
make board           The core on a board, with a self-test and a serial link
                       [device=DE10-Nano|DE10-Lite|DE0-Nano|ULX3S-25F|ULX3S-85F] [clock=MHZ]
make soc             Run firmware on a simulated RISC-V system [firmware=FILE.c]
                       (default: curve=P-256,X25519, and for the example key_slots=4)
make synth           Area and clock rate from Yosys and nextpnr
                       [target=ecp5|cyclonev|xc7] [device=LFE5U-25F] [route=1] [seed=S]

  These take curve=NAME|FILE (default: brainpool256), design=paper|fast|turbo|small,
  rowers=N, width=R, radix=R, moduli=FILE|random, memory=NAME=WORDS, ops=LIST, ladder=FILE,
  formula=FILE[,FILE] (not in cosim), table_words=N, key_slots=N and rsa=BITS (alone, without curve).
  curve=A,B puts several curves in one core, and prefix=NAME renames its modules (not in cosim).
  locked=1 locks the image from configuration, and unchecked=1 drops the parity checks.
  With force=1, those that write also replace files that you wrote or edited.

make bench           Run the benchmark [part=prime|small|binary|pairing|slots|rsa]
make verilog         Refresh the shipped Verilog (needs bsc)
make lint            Linters, the order of imports, and the type checker
make test            Run the tests
make test-extended   Run the BSV's unit tests, the larger cores and images, and Bluesim
make test-full       Run all of these, and the long campaigns
make setup           Only the set-up; every goal does the part of it that it needs
                       [sudo=1] to let it install the system's packages with sudo
                       [python=PATH] to choose the Python for a new .venv/
make clean           Empty build/ of all but your own files; nothing outside it is touched
                       [force=1] to remove your files in build/ too
endef

SETTINGS := curve design rowers width radix moduli memory ops ladder formula table_words key_slots \
	rsa locked unchecked prefix firmware sim port count seed device clock target route part \
	force python sudo

curve = brainpool256
target = ecp5
python = python3

# A misspelt setting must not fall back on a default.
given := $(foreach name,$(.VARIABLES),$(if $(findstring command,$(origin $(name))),$(name)))
unknown := $(filter-out $(SETTINGS) COXROWER_% PYTEST_%,$(given))
ifneq ($(unknown),)
$(error unknown setting $(unknown); see make help)
endif

# A setting is arbitrary text. `value` keeps make from expanding it, and it reaches the
# recipes in the environment, so that the shell does not parse it either.
$(foreach name,$(SETTINGS),$(eval override $(name) := $$(value $(name))))
export $(SETTINGS)
MAKEOVERRIDES :=
flags = $(foreach name,$1,$(if $($(name)),--$(subst _,-,$(name))="$$$(name)"))
switch = $(if $(filter $(ON),$($1)),--$1)

# Nor may force=off pass for force=1.
ON := 1 y yes true on
OFF := 0 n no false off
$(foreach name,locked unchecked route force sudo,\
	$(if $(filter-out $(ON) $(OFF),$($(name)))$(word 2,$($(name))),\
		$(error $(name) must be 1 or 0, not '$($(name))')))

BIN := .venv/bin
IS_RSA_ALONE := $(and $(rsa),$(if $(filter curve,$(given)),,yes))
CORE_FLAGS := $(if $(IS_RSA_ALONE),,--curve="$$curve") $(call flags,rsa design rowers width radix moduli memory) \
	$(call flags,ops ladder formula table_words key_slots) \
	$(call switch,locked) $(call switch,unchecked) $(call flags,prefix)
PYTEST := $(BIN)/pytest --numprocesses 2 --dist loadfile

# The script keeps its own record of what is done, and returns at once when all is.
define set_up
command -v "$$python" >/dev/null || { \
	echo "Set-up needs $$python. Run: sudo apt-get install python3 python3-venv python3-dev" >&2; \
	exit 1; }
"$$python" scripts/set_up.py $(call switch,sudo) $1
endef

.PHONY: demo base cosim quartus board soc synth bench verilog lint test test-extended test-full setup clean help
.SILENT:

demo:
	$(call set_up,verilator)
	$(BIN)/coxrower demo $(CORE_FLAGS) $(call switch,force)

base:
	$(call set_up,verilator)
	$(BIN)/coxrower generate $(CORE_FLAGS) $(call switch,force)

cosim:
	$(call set_up,verilator)
	$(BIN)/coxrower cosim $(CORE_FLAGS) $(call flags,sim port count seed)

quartus:
	$(call set_up,verilator)
	$(BIN)/coxrower quartus $(CORE_FLAGS) $(call flags,device clock) $(call switch,force)

board:
	$(call set_up,verilator $(if $(findstring ULX3S,$(device))$(findstring ulx3s,$(device)),synth))
	$(BIN)/coxrower board $(CORE_FLAGS) $(call flags,device clock) $(call switch,force)

ifeq ($(filter curve,$(given)),)
soc: override curve := P-256,X25519
soc: CORE_FLAGS += $(if $(IS_RSA_ALONE),--curve="$$curve")
endif
# Slots take room from other operations, so only the example gets them unasked.
ifeq ($(filter curve firmware formula key_slots,$(given)),)
soc: CORE_FLAGS += --key-slots=4
endif
soc:
	$(call set_up,verilator soc)
	$(BIN)/coxrower soc $(CORE_FLAGS) $(call flags,firmware) $(call switch,force)

synth:
	$(call set_up,synth)
	$(BIN)/coxrower synth $(CORE_FLAGS) $(call flags,target device) $(call switch,route) $(call flags,seed)

bench:
	$(call set_up,verilator synth)
	$(BIN)/coxrower bench $(call flags,part)

verilog:
	$(call set_up)
	$(BIN)/coxrower verilog

lint:
	$(call set_up,verilator lint)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/mypy $(wildcard scripts/*.py examples/*.py soc/*.py driver/psa/*.py)
	$(BIN)/coxrower verilog --check --lint

test:
	$(call set_up,verilator test synth)
	$(PYTEST) -p shared_work

test-extended:
	$(call set_up,verilator test)
	$(PYTEST) -p shared_work -m extended

test-full:
	$(call set_up,verilator test lint synth soc)
	$(PYTEST) -m ""

setup:
	$(call set_up,verilator test lint synth)
	echo "Ready: $(BIN)/coxrower"

clean:
	$(if $(call switch,force),rm -rf build,$(if $(wildcard build),$(call set_up)))
	[ ! -d build ] || $(BIN)/python -m coxrower.export.cleaning

help:
	$(info $(HELP)):
