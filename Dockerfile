# Serves a trained model. This file has not been built or run by the project's checks.
#
#   docker build -t intentory .
#   docker run -p 127.0.0.1:8000:8000 -e INTENTORY_TOKEN -v "$PWD/model:/model:ro" intentory
FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN pip install --no-cache-dir /source && rm -r /source

# A model folder is complete, so the server needs no network and writes nothing.
USER nobody
EXPOSE 8000
HEALTHCHECK CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["intentory", "serve", "/model", "--host", "0.0.0.0", "--port", "8000"]
