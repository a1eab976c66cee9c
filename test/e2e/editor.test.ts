import { afterAll, beforeAll, describe } from 'vitest';
import { lacksBrowser } from '../support/browser';
import { lacks } from '../support/toolchain';
import { agentScenarios } from './scenarios/agents';
import { changeScenarios } from './scenarios/changes';
import { codeScenarios } from './scenarios/code';
import { historyScenarios } from './scenarios/history';
import { labScenarios } from './scenarios/lab';
import { proseScenarios } from './scenarios/prose';
import { workspaceScenarios } from './scenarios/workspaces';
import { codeServer } from './support/editor';
import { startSharedEditor, stopSharedEditor } from './support/session';

const skip = lacks(codeServer) || lacksBrowser();

// One file, so that every scenario shares one package and one launch of the editor. A busy editor
// now and then drops a key or a click, so a scenario gets a second try, which the report shows.
describe('the packaged extension in VS Code', { skip, retry: 1 }, () => {
  beforeAll(startSharedEditor);
  afterAll(stopSharedEditor);

  describe('prose', proseScenarios);
  describe('code', codeScenarios);
  describe('changes', changeScenarios);
  describe('history', historyScenarios);
  describe('agents', agentScenarios);
  describe('lab', labScenarios);
  describe('workspaces', workspaceScenarios);
});
