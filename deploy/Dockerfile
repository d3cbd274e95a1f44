FROM python:3.13-slim-trixie

# For backup and restore. Debian 13 has version 17, as compose.yaml does.
RUN apt-get update \
    && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*

COPY requirements.txt /src/
RUN pip install --no-cache-dir -r /src/requirements.txt
COPY . /src
RUN pip install --no-cache-dir --no-deps /src

RUN useradd --system talishar && install -d -o talishar -m 700 /data
USER talishar
ENV TALISHAR_DATA_DIR=/data
VOLUME /data
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["talishar"]
CMD ["--host", "0.0.0.0"]
