// Package campaign tests `writ campaign` through the built programs, and shows that it can fail.
package campaign
