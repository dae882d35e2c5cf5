package mcp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
)

const versionHeader = "Mcp-Protocol-Version"

// RoundTrip gives a request its address and headers.
func (c *remoteConn) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL = c.URL
	params, _ := request.Context().Value(paramsKey{}).(func() http.Header)
	if version, _ := c.version.Load().(string); version != "" && request.Header.Get(versionHeader) == "" {
		request.Header.Set(versionHeader, version)
	} else if params != nil && request.Header.Get(versionHeader) >= firstWithParamHeaders {
		maps.Copy(request.Header, params())
	}
	maps.Copy(request.Header, c.Header)
	if request.Context().Value(listenID) == nil || request.Method == http.MethodGet {
		return fetch(request)
	}
	request.Method, request.Body, request.GetBody, request.ContentLength = http.MethodGet, nil, nil, 0
	request.Header.Del("Content-Type")
	request.Header.Set("Accept", "text/event-stream")
	response, err := fetch(request)
	if err == nil && (response.StatusCode != http.StatusOK || !isStream(response)) {
		return nil, errors.Join(errors.New("the server has no stream of its own"), response.Body.Close())
	}
	return response, err
}

// oneSite follows no redirect to another site, since a header may hold a credential.
var oneSite = http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
	if first := before[0].URL; next.URL.Host != first.Host || next.URL.Scheme != first.Scheme || len(before) > 5 {
		return fmt.Errorf("it redirects to %s://%s: if that is right, give that address", next.URL.Scheme, next.URL.Host)
	}
	return nil
}}

// fetch reads all but a stream to its end. The SDK would set no limit, and would end the session if one call hung up meanwhile.
func fetch(request *http.Request) (*http.Response, error) {
	response, err := oneSite.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach the server: %w", failed.Err) // less the address
	} else if err != nil || response.StatusCode == http.StatusOK && isStream(response) {
		return response, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusUnauthorized {
		return nil, errors.New("the server says 401 Unauthorized: give `writ mcp` a credential that it accepts, with --header")
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxMessage))
	if err != nil {
		return nil, fmt.Errorf("a response is over %d MB, or was cut off: %w", maxMessage>>20, err)
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func isStream(response *http.Response) bool {
	return strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream")
}
