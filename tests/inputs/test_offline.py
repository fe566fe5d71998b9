"""With no network and no cached encoder."""

import os
import shutil
import socketserver
import threading
from pathlib import Path

import pytest

from faultlore.shipped import SHIPPED
from faultlore.text.downloads import encoder_file
from faultlore.text.encoder import ENGLISH

DATA = SHIPPED / "examples/plant/data"
FILES = ("config.json", "model.safetensors", "tokenizer.json")
AUDIT = ("audit", DATA / "lube-oil-fmea.csv")
EXTRACT = ("extract", "work-orders", DATA / "work-orders.csv")


@pytest.fixture
def offline(faultlore_process, tmp_path):
    def run(*arguments, **variables):
        kept = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        own = {"HF_HOME": str(tmp_path / "home"), **(variables or {"HF_HUB_OFFLINE": "1"})}
        return faultlore_process(*arguments, env=kept | own, cwd=tmp_path)

    return run


@pytest.mark.parametrize(
    ("command", "encoder"),
    [
        (AUDIT, ENGLISH),
        (("demo", "plant"), ENGLISH),
        (("extract", "fault-logs", DATA / "service-notes.csv"), "FacebookAI/roberta-base"),
    ],
    ids=["audit", "demo", "extract"],
)
def test_the_message_says_what_to_get_and_where_to_put_it(offline, tmp_path, command, encoder):
    ran = offline(*command)
    assert ran.returncode == 2
    assert f"hf download {encoder} {' '.join(FILES)}" in ran.stderr
    assert ran.stderr.split()[-1] == str(tmp_path / "home/encoders" / encoder)


def test_a_server_that_hangs_up_is_asked_once(offline):
    asked = []

    class HangingUp(socketserver.BaseRequestHandler):
        def handle(self):
            asked.append(self.request.recv(4096))

    with socketserver.TCPServer(("127.0.0.1", 0), HangingUp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}"
        ran = offline(*AUDIT, HF_ENDPOINT=address, no_proxy="127.0.0.1")
        server.shutdown()
    assert ran.returncode == 2
    assert f"hf download {ENGLISH}" in ran.stderr
    assert len([request for request in asked if ENGLISH.encode() in request]) == 1


def test_following_the_advice_works(offline):
    folder = Path(offline(*AUDIT).stderr.split()[-1])
    folder.mkdir(parents=True)
    for name in FILES:
        shutil.copyfile(encoder_file(ENGLISH, name), folder / name)
    assert offline(*AUDIT, "--format", "json").stdout.count('"cause_to_mode"') == 6
    assert offline(*EXTRACT).stdout.count('"failure_mode"') == 55

    os.truncate(folder / "model.safetensors", 1000)
    ran = offline(*AUDIT)
    assert ran.returncode == 2
    assert "model.safetensors: this file of the encoder is damaged" in ran.stderr
