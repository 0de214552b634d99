import shutil
import subprocess
import tarfile

import pytest
from playwright.sync_api import sync_playwright

import keras_handwriting as kh

TFJS_VERSION = "4.22.0"


@pytest.fixture(scope="session")
def tfjs_file(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tfjs")
    subprocess.run(
        ["npm", "pack", "--silent", f"@tensorflow/tfjs@{TFJS_VERSION}"], cwd=folder, check=True
    )
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        (folder / "tf.min.js").write_bytes(package.extractfile("package/dist/tf.min.js").read())
    return folder / "tf.min.js"


@pytest.fixture(scope="session")
def browser():
    assert shutil.which("chromium"), "install chromium"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="session")
def digits_page(tmp_path_factory):
    return kh.export("digits", "web", tmp_path_factory.mktemp("web"))


@pytest.fixture
def page(browser):
    """A phone-sized page without a network, on which any script error fails the test."""
    context = browser.new_context(
        viewport={"width": 390, "height": 844}, has_touch=True, offline=True
    )
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    context.close()
    assert not errors
