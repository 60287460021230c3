"""The server itself."""

from importlib.metadata import PackageNotFoundError, version

from fastapi import APIRouter

from prequel._server.limits import LIMITS
from prequel._server.service import TheService
from prequel.models.service import Health, ServiceInfo

router = APIRouter(tags=["service"])


@router.get("/health")
async def get_health() -> Health:
    """Answers as long as the server runs. It needs no token."""
    return Health(status="ok")


@router.get("/service")
def get_service(service: TheService) -> ServiceInfo:
    try:
        installed = version("prequel")
    except PackageNotFoundError:
        installed = "unknown"
    return ServiceInfo(version=installed, search=service.backend.name, limits=LIMITS)
