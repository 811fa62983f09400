'use strict';
// A chat server relays each message to the members of a room.
const { start } = require('./lib/chat');

const lobby = { topic: 'General', roomMembers: new Set() };
let chat;

exports.setup = async () => {
  chat = await start((socket) => {
    lobby.roomMembers.add(socket);
    socket.on('close', () => lobby.roomMembers.delete(socket));
    socket.on('message', (text) => {
      for (const member of lobby.roomMembers) if (member.readyState === member.OPEN) member.send(text);
    });
  });
};
exports.step = () => chat.visit();
exports.teardown = () => chat.stop();
