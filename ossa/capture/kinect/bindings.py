"""Loads pykinect2's COM interfaces, which today's Python cannot import as they stand."""

import importlib.util
import os
from functools import cache
from pathlib import Path
from types import ModuleType

from ossa.errors import OssaError

_INSTALL_RUNTIME = "Install Microsoft's Kinect for Windows Runtime 2.2, or use --source webcam."


@cache
def load_bindings() -> ModuleType:
    """`pykinect2.PyKinectV2`, mended in memory. No installed file changes."""
    if os.name != "nt":
        raise OssaError("The Kinect v2 works only on Windows.", "Use --source webcam, --source demo or a recording.")
    try:
        return _mended_module()
    except ImportError as error:
        raise OssaError(f"The Kinect's Python packages do not load ({error}).", "Install Ossa again.") from error
    except FileNotFoundError as error:
        raise OssaError("The Kinect runtime (Kinect20.dll) is not installed.", _INSTALL_RUNTIME) from error
    except OSError as error:
        raise OssaError(f"The Kinect runtime does not load ({error}).", _INSTALL_RUNTIME) from error


def _mended_module() -> ModuleType:
    spec = importlib.util.find_spec("pykinect2.PyKinectV2")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("pykinect2 has no PyKinectV2")
    # One line demands the comtypes release of 2015. Optimising drops the asserts, which demand 32-bit sizes.
    source = Path(spec.origin).read_text(encoding="latin-1").replace("; _check_version('')", "")
    module = ModuleType(spec.name)
    exec(compile(source, spec.origin, "exec", optimize=1), vars(module))
    return module
