import { join } from 'node:path';
import * as z from 'zod';
import { replySchema, type Reply } from '../../trace/events';
import { ensureDataFolder } from '../../workspace/data-folder';
import { RecordLog } from '../../workspace/record-log';
import { AppendLog } from './append-log';
import { storeFormat } from './records';

const entrySchema = z.object({ key: z.string(), reply: replySchema });
type Entry = z.infer<typeof entrySchema>;

/** Every reply that has been paid for, shared by the versions of one experiment. */
export class ReplyCache {
  private constructor(
    private readonly replies: Map<string, Reply>,
    private readonly log: AppendLog<Entry>,
  ) {}

  static async open(root: string, name: string): Promise<ReplyCache> {
    const path = join(ensureDataFolder(root, 'replies'), `${name}.jsonl`);
    const entries = await new RecordLog(path, storeFormat, entrySchema).read();
    return new ReplyCache(new Map(entries.map((e) => [e.key, e.reply])), new AppendLog(path));
  }

  get(key: string): Reply | undefined {
    return this.replies.get(key);
  }

  save(key: string, reply: Reply): void {
    this.log.append({ key, reply });
    this.replies.set(key, reply);
  }

  close(): void {
    this.log.close();
  }
}
