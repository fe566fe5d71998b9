# Apart from __init__.py, where import-linter would count these against the layers.
from faultlore.cli.demo import build_example
from faultlore.cli.pipelines import run_pipeline
from faultlore.errors import InputError as InputError
from faultlore.server import serve as serve
from faultlore.workspace import Workspace as Workspace
from faultlore.workspace import explain_files as explain_files
from faultlore.workspace import reason_files as reason_files
from faultlore.workspace.frames import to_frame as to_frame
from faultlore.workspace.standalone import audit as audit
from faultlore.workspace.standalone import evaluate as evaluate
from faultlore.workspace.standalone import extract as extract
from faultlore.workspace.standalone import rules as rules
from faultlore.workspace.standalone import train as train

demo = build_example
run = run_pipeline
