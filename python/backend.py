"""Maturin's build backend, which by itself gives pip a wheel with no manylinux tag."""

import sys
from typing import Any

import maturin  # type: ignore[import-untyped]

build_sdist = maturin.build_sdist
build_editable = maturin.build_editable
get_requires_for_build_sdist = maturin.get_requires_for_build_sdist
get_requires_for_build_wheel = maturin.get_requires_for_build_wheel


def build_wheel(
    wheel_directory: str,
    config_settings: dict[str, Any] | None = None,
    metadata_directory: str | None = None,
) -> str:
    arguments = maturin.get_maturin_pep517_args(config_settings)
    if sys.platform == "linux" and "--compatibility" not in arguments:
        arguments = [*arguments, "--compatibility", "pypi"]
    settings = {"maturin.build-args": arguments}
    return str(maturin.build_wheel(wheel_directory, settings, metadata_directory))
