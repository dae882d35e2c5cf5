// Package falcon compares Writ's Falcon with noble's and liboqs's. Install them
// with `npm install --ignore-scripts --prefix test/falcon`.
package falcon
