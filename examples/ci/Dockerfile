# From the top of the repository: docker build -f examples/ci/Dockerfile -t vblank-tests .
FROM golang:1.26 AS build
RUN CGO_ENABLED=0 go install github.com/vblank-emu/vblank/cmd/vblank@latest
# Only for Acorn's machines. Their ROMs are not yours to publish, so keep the image private.
RUN VBLANK_HOME=/vblank vblank roms install bbc

FROM busybox:stable
COPY --from=build /go/bin/vblank /usr/local/bin/vblank
COPY --from=build /vblank /vblank
ENV VBLANK_HOME=/vblank VBLANK_OFFLINE=1
WORKDIR /tests
COPY examples examples
