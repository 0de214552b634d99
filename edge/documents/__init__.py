"""Tables and forms."""

from edge.inputs.optional import imported

imported(
    "cv2",
    "tables and forms need the 'documents' extra, as in edge[documents]: "
    "pip install 'opencv-python-headless<4.12' xlsxwriter",
)

from edge.documents.forms import Form  # noqa: E402
from edge.documents.tables import read_tables  # noqa: E402

__all__ = ["Form", "read_tables"]
