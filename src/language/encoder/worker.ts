import { parentPort, workerData } from 'node:worker_threads';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/umd/node-adapter.js';
import { once } from 'es-toolkit';
import { type Embed, loadEmbedder } from './embedder';
import type { EmbedderFolders } from './thread';

const { modelFolder, runtimeFolder } = workerData as EmbedderFolders;
const embedder = once(() => loadEmbedder(modelFolder, runtimeFolder));
const embed: Embed = async (text, mostTokens) => (await embedder())(text, mostTokens);

expose(embed, nodeEndpoint(parentPort!));
