# Build from the repository's top: docker build -f deploy/Dockerfile -t writ-hub .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /writ ./cmd/writ

# It has certificate authorities, for the identity provider and for webhooks, and no shell.
FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /writ /usr/local/bin/writ
USER 65532:65532
ENV HOME=/home/nonroot
EXPOSE 8080
ENTRYPOINT ["writ", "hub"]
CMD ["--help"]
