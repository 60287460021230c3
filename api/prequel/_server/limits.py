"""How much a request may ask for. Clients read these from /api/v1/service."""

from prequel._library.search import MAX_RESULTS
from prequel.models.service import Limits

LIMITS = Limits(
    upload_bytes=256 << 20,
    upload_files=5_000,
    log_bytes=32 << 20,
    json_bytes=1 << 20,
    running_jobs=2,
    waiting_jobs=32,
    job_seconds=900,
    search_results=MAX_RESULTS,
)
