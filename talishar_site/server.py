import uvicorn

LONGEST_SOCKET_MESSAGE = 64 * 1024


def run(host: str, port: int, workers: int) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    uvicorn.run(
        "talishar_site.asgi:application",
        host=host,
        port=port,
        workers=workers,
        lifespan="off",
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=5,
        ws_max_size=LONGEST_SOCKET_MESSAGE,
        # Compression costs each socket far more memory than everything else together.
        ws_per_message_deflate=False,
    )
