"""The server itself."""

from fastapi import APIRouter

from prequel._library.distribution import installed_version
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
    return ServiceInfo(
        version=installed_version(),
        search=service.backend.name,
        limits=LIMITS,
        kernels=service.kernels.names(),
        learnt=[file.name for file in service.learnt],
    )
