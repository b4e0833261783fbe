FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/facesite && /opt/facesite/bin/pip install --no-cache-dir -c /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/facesite /opt/facesite
RUN useradd --create-home facesite && install -d -o facesite -m 700 /data /backups
ENV PATH=/opt/facesite/bin:$PATH FACESITE_DATA_DIR=/data
USER facesite
VOLUME /data
EXPOSE 8000
CMD ["facesite", "serve", "--host", "0.0.0.0"]
