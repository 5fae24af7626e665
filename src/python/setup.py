"""Makes the modules lookout.v1.*_pb2 from the repository's .proto files while the package is built."""

import importlib.util
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

REPOSITORY = Path(__file__).resolve().parents[2]

# pip fetches grpcio-tools for its protoc. With --no-build-isolation the system's is used.
PROTOC = [sys.executable, "-m", "grpc_tools.protoc"] if importlib.util.find_spec("grpc_tools") else ["protoc"]

# protoc's own modules refuse a runtime that is older than it, and the user's may be. A descriptor suits any.
MODULE = """# Generated from {name}.proto.
from google.protobuf import descriptor_pb2 as _descriptor_pb2, descriptor_pool as _descriptor_pool
from google.protobuf.internal import builder as _builder

DESCRIPTOR = _descriptor_pool.Default().AddSerializedFile(
    _descriptor_pb2.FileDescriptorSet.FromString({descriptors!r}).file[0].SerializeToString())
_builder.BuildMessageAndEnumDescriptors(DESCRIPTOR, globals())
_builder.BuildTopDescriptorsAndMessages(DESCRIPTOR, __name__, globals())
"""


class BuildWithMessages(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        folder = Path(self.build_lib, "lookout", "v1")
        for name in ("command", "confirmation", "detections", "grid", "odometry", "snapshot"):
            with tempfile.TemporaryDirectory() as scratch:
                descriptors = Path(scratch, name)
                subprocess.check_call([*PROTOC, f"-I{REPOSITORY / 'proto'}", f"--pyi_out={self.build_lib}",
                                       f"--descriptor_set_out={descriptors}", f"lookout/v1/{name}.proto"])
                module = MODULE.format(name=name, descriptors=descriptors.read_bytes())
            (folder / f"{name}_pb2.py").write_text(module)
        (folder / "__init__.py").touch()
        (folder / "py.typed").touch()


setup(version=re.findall(r"project\(Lookout VERSION (\S+)", (REPOSITORY / "CMakeLists.txt").read_text())[0],
      cmdclass={"build_py": BuildWithMessages})
