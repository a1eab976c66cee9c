import { parentPort } from 'node:worker_threads';
import type { Observer } from '../../runs/requests';
import { answer } from './channel';
import { jobs, type JobNote, type JobOrder } from './jobs';
import { borrowModels } from './lent-models';

parentPort?.on('message', ({ name, input, port }: JobOrder) => {
  void answer<JobNote>(port, async (signal, notify) => {
    const observer: Observer = {
      signal,
      onNotice: (notice) => notify({ notice }),
      onProgress: (share, message) => notify({ share, message }),
      onTrace: (trace) => notify({ trace }),
      onEvent: (event) => notify({ event }),
      onDelta: (delta) => notify({ delta }),
    };
    const request = borrowModels(input, (call) => notify({ call }, [call.port]));
    // `runJob` has checked that the input suits the job of that name.
    return jobs[name](request as never, observer);
  });
});
