// Keeps a server that would listen on every interface to a free port on loopback, and prints its address.
const { Server } = require("node:net");
const listen = Server.prototype.listen;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log(`http://127.0.0.1:${this.address().port}/mcp`));
};
