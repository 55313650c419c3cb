# Build from the repository's root:
#   docker build -f cmd/sealbook-chaincode/Dockerfile -t sealbook-chaincode .
FROM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /sealbook-chaincode ./cmd/sealbook-chaincode

FROM scratch
COPY --from=build /sealbook-chaincode /sealbook-chaincode
USER 65532:65532
EXPOSE 9999
# Mount the package's server folder and the key file; neither belongs in an image.
ENTRYPOINT ["/sealbook-chaincode", "serve", "--listen", ":9999"]
