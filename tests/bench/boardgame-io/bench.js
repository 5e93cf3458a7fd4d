// node bench.js [seconds] [tables]: tables of 4 play whole games over websockets; prints one JSON line.
const { fork } = require('child_process');
const { once } = require('events');
const { setTimeout: sleep } = require('timers/promises');
const io = require('socket.io-client');
const { fits } = require('./game');

const SECONDS = Number(process.argv[2] ?? 8);
const TABLES = Number(process.argv[3] ?? 16);
let moves = 0;

async function playSeat(post, socket, matchID, playerID) {
  const { playerCredentials: credentials } = await post(`/${matchID}/join`, { playerID, playerName: playerID });
  await new Promise((done) => {
    let answered = -1;
    const onState = (id, { G, ctx, _stateID }) => {
      if (id !== matchID) return;
      if (ctx.gameover) return done();
      if (ctx.currentPlayer !== playerID || _stateID === answered) return;
      answered = _stateID;
      moves += 1;
      const card = G.hand.find((c) => fits(c, G.top));
      const payload = { type: card ? 'play' : 'draw', args: card ? [card] : [], playerID, credentials };
      socket.emit('update', { type: 'MAKE_MOVE', payload }, _stateID, matchID, playerID);
    };
    socket.removeAllListeners().on('update', onState).on('sync', (id, { state }) => onState(id, state));
    socket.emit('sync', matchID, playerID, credentials, 4);
  });
}

async function table(url) {
  const post = (path, body) => fetch(`${url}/games/shed${path}`, {
    method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body),
  }).then((reply) => reply.json());
  const sockets = [0, 1, 2, 3].map(() => io(`${url}/shed`, { transports: ['websocket'], forceNew: true }));
  for (;;) {
    const { matchID } = await post('/create', { numPlayers: 4 });
    await Promise.all(sockets.map((socket, seat) => playSeat(post, socket, matchID, String(seat))));
  }
}

async function main() {
  const server = fork(`${__dirname}/server.js`, { env: { ...process.env, NODE_ENV: 'production' }, silent: true });
  const [{ port }] = await once(server, 'message');
  const sample = async () => {
    server.send('cpu');
    const [{ user, system }] = await once(server, 'message');
    return { cpu: (user + system) / 1e6, moves };
  };
  for (let i = 0; i < TABLES; i++) table(`http://127.0.0.1:${port}`);
  await sleep(3000);
  const start = await sample();
  await sleep(SECONDS * 1000);
  const end = await sample();
  const made = end.moves - start.moves;
  console.log(JSON.stringify({ moves_per_second: made / SECONDS, moves_per_cpu_second: made / (end.cpu - start.cpu) }));
  process.exit();
}

main();
