/** Whether `work` ends by a time on the clock, which may be Infinity. It goes on either way. */
export function endsBy(deadline: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = deadline < Infinity ? setTimeout(resolve, deadline - Date.now(), false) : undefined;
    void Promise.allSettled([work]).then(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

export interface Progress {
  done: number;
  total: number;
}

export type OnProgress = (done: number, total: number) => void;
